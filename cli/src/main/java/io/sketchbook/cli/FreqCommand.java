package io.sketchbook.cli;

import io.sketchbook.FrequencySketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.Kept;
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
      LabelledKeys lines = new LabelledKeys(console().newSink());
      read(
          input,
          sketch,
          Kept.KEYS,
          chunk -> {
            sketch.estimateAll(chunk.keys(), chunk.counts());
            lines.print(chunk, i -> Long.toString(chunk.counts()[i]));
          });
    }
    return Main.SUCCESS;
  }
}
