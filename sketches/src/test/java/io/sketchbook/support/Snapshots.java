package io.sketchbook.support;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** Snapshots in memory. */
public final class Snapshots {
  private Snapshots() {}

  public static byte[] of(SketchStore store, String name) {
    return of(store, name, () -> {});
  }

  /** Runs the interruption once the snapshot has begun, and before it has read any cell. */
  public static byte[] of(SketchStore store, String name, Runnable interruption) {
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() == 0) {
              interruption.run();
            }
            super.write(bytes, offset, length);
          }
        };
    store.snapshot(name, out);
    return out.toByteArray();
  }

  public static Sketch restore(SketchStore store, String name, byte[] snapshot) {
    store.restore(name, new ByteArrayInputStream(snapshot));
    return store.open(name, Sketch.class);
  }
}
