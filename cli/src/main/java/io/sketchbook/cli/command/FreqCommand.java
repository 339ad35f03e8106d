package io.sketchbook.cli.command;

import io.sketchbook.FrequencySketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.report.LabelledKeyPrinter;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "freq",
    description = {
      "Print count<TAB>key for each key, from a count-min or a top-k.",
      "A count is never too low."
    },
    footer = {
      "  echo /index.html | sketchbook freq hits",
      "  sketchbook freq hits --keys long ids.txt | sort -rn"
    })
final class FreqCommand extends KeyCommand {

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      FrequencySketch sketch =
          open(store, name, FrequencySketch.class, "freq needs a count-min or a top-k");
      LabelledKeyPrinter lines = new LabelledKeyPrinter(console().newSink());
      read(
          input,
          sketch,
          RetainedText.KEYS,
          batch -> {
            sketch.estimateAll(batch.keys(), batch.counts());
            lines.print(batch, i -> Long.toString(batch.counts()[i]));
          });
    }
    return ExitStatus.SUCCESS;
  }
}
