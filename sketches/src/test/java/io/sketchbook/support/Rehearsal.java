package io.sketchbook.support;

import io.sketchbook.KeySetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ClassArchive;
import io.sketchbook.testkit.Threads;
import java.nio.file.Path;

/** Uses every kind a little, to load the classes for this module's {@link ClassArchive}. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws InterruptedException {
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      for (Specimen specimen : Specimen.values()) {
        Sketch sketch = store.openOrCreate("live", specimen.spec(1000));
        Threads.run(1, thread -> Specimen.assertHolds(Specimen.add(sketch, 0, 5), 0, 5));
        if (sketch instanceof KeySetSketch set) {
          set.add(0);
          set.addAll(Keys.batch(set, 0, 100));
        }
        Snapshots.restore(store, "staged", Snapshots.of(store, "live"));
        store.replace("live", "staged");
        store.names().forEach(store::delete);
      }
    }
  }
}
