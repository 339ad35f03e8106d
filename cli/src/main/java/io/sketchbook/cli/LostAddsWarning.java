package io.sketchbook.cli;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Says, once for each sketch that a command uses, if it may have lost adds. */
final class LostAddsWarning {
  private final Console console;
  private final Set<String> told = new HashSet<>();

  LostAddsWarning(Console console) {
    this.console = console;
  }

  void check(Sketch sketch) {
    if (sketch.mayHaveLostAdds()) {
      tell(sketch.name());
    }
  }

  /** Leaves a missing sketch for the command to report. */
  void check(SketchStore store, List<String> names) {
    for (String name : names) {
      try (Sketch sketch = store.find(name, Sketch.class).orElse(null)) {
        if (sketch != null) {
          check(sketch);
        }
      }
    }
  }

  void tell(String name) {
    if (told.add(name)) {
      console.tell(
          "'%s' may have lost adds in a crash or a disk error; rebuild or restore it, or see"
                  .formatted(name)
              + " 'sketchbook dismiss --help'");
    }
  }
}
