package io.sketchbook.cli;

import io.sketchbook.SetSketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.KeyReader;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "add",
    description = "Add keys to a sketch.",
    footer = {
      "  sketchbook add users users.txt.gz",
      "  sketchbook add users --csv-column email export.csv"
    })
final class AddCommand extends KeyCommand {
  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStore()) {
      SetSketch sketch = store.open(name, SetSketch.class);
      try (KeyReader reader = readKeys(input, sketch)) {
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
          sketch.addAll(chunk.keys());
        }
      }
    }
    return Main.SUCCESS;
  }
}
