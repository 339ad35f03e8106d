package io.sketchbook.cli;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.KeyReader;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "remove",
    description = {
      "Remove keys from a counting filter.",
      "Remove only what was added: removing a false positive makes other keys vanish."
    },
    footer = "  echo alice | sketchbook remove members")
final class RemoveCommand extends KeyCommand {
  @Override
  int run(InputFiles input) throws IOException {
    long absent = 0;
    try (SketchStore store = openStore()) {
      if (!(store.open(name, Sketch.class) instanceof CountingBloomFilter filter)) {
        throw new IllegalArgumentException(
            "'" + name + "' cannot remove keys; create a counting-bloom for that");
      }
      try (KeyReader reader = readKeys(input, filter)) {
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
          absent += chunk.keys().size() - filter.removeAll(chunk.keys(), chunk.verdicts());
        }
      }
    }
    if (absent > 0) {
      console().tell("keys skipped as not in '" + name + "': " + Display.value(absent));
    }
    return Main.SUCCESS;
  }
}
