package io.sketchbook.cli.command;

import io.sketchbook.RemovableFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "remove",
    description = {
      "Remove keys from a fingerprint-set or a counting-bloom.",
      "From a counting-bloom, remove only what was added: removing a false positive makes other"
          + " keys vanish."
    },
    footer = "  echo alice | sketchbook remove members")
final class RemoveCommand extends KeyCommand {
  private long absent;

  @Override
  boolean prints() {
    return false;
  }

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStore()) {
      Sketch sketch = store.open(name, Sketch.class);
      RemovableFilter filter =
          require(
              sketch,
              RemovableFilter.class,
              "create a counting-bloom or a fingerprint-set to remove keys");
      read(
          input,
          sketch,
          RetainedText.NONE,
          batch ->
              absent += batch.keys().size() - filter.removeAll(batch.keys(), batch.verdicts()));
    }
    if (absent > 0) {
      console().tell("keys skipped as not in '" + name + "': " + Display.value(absent));
    }
    return ExitStatus.SUCCESS;
  }
}
