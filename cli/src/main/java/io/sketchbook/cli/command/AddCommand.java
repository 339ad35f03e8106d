package io.sketchbook.cli.command;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RecordFormat;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.input.WeightedFormat;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    description = "Add keys to a sketch.",
    footer = {
      "  sketchbook add users users.txt.gz",
      "  sketchbook add users --csv-column email export.csv",
      "  sketchbook top hour | sketchbook add day --weighted"
    })
final class AddCommand extends KeyCommand {
  @Option(
      names = "--weighted",
      description = "count-min, top-k: read count<TAB>key, as freq and top print.")
  private boolean weighted;

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStore()) {
      Sketch sketch = store.open(name, Sketch.class);
      if (weighted) {
        FrequencySketch counts =
            require(sketch, FrequencySketch.class, "--weighted needs a count-min or a top-k");
        read(input, counts, RetainedText.KEYS, batch -> batch.addWeightedTo(counts));
      } else if (sketch instanceof FrequencySketch counts) {
        read(input, counts, RetainedText.NONE, batch -> counts.addAll(batch.keys()));
      } else {
        KeySetSketch set =
            require(
                sketch,
                KeySetSketch.class,
                "it holds no keys; see 'sketchbook ring --help' to add nodes");
        read(input, set, RetainedText.NONE, batch -> set.addAll(batch.keys()));
      }
    }
    return ExitStatus.SUCCESS;
  }

  @Override
  boolean prints() {
    return false;
  }

  @Override
  RecordFormat format() {
    if (weighted && readsRecords()) {
      throw new IllegalArgumentException("--weighted reads count<TAB>key, not CSV or JSON");
    }
    return weighted ? new WeightedFormat() : super.format();
  }
}
