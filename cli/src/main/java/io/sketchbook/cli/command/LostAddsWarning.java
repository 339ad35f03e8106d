package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Console;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Says, once for each sketch that a command uses, if it may have lost adds. */
final class LostAddsWarning {
  private final Console console;
  private final Set<String> warned = new HashSet<>();

  LostAddsWarning(Console console) {
    this.console = console;
  }

  void check(Sketch sketch) {
    if (sketch.mayHaveLostAdds()) {
      warnOf(sketch.name());
    }
  }

  /** Checks the named sketches, and skips a missing one, which the command itself reports. */
  void check(SketchStore store, List<String> names) {
    for (String name : names) {
      try (Sketch sketch = store.find(name, Sketch.class).orElse(null)) {
        if (sketch != null) {
          check(sketch);
        }
      }
    }
  }

  void warnOf(String name) {
    if (warned.add(name)) {
      console.tell(
          "'%s' may have lost adds in a crash or a disk error; rebuild or restore it, or see"
                  .formatted(name)
              + " 'sketchbook dismiss --help'");
    }
  }
}
