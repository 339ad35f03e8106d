package io.sketchbook.spark;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The mapping of a shipped sketch, which its users in one JVM share. The last one closes it. */
final class OpenCopy implements AutoCloseable {
  private static final long LINGER_SECONDS = 1;
  private static final Map<ShippedSketch, OpenCopy> OPEN = new HashMap<>();

  final Sketch sketch;

  private final ShippedSketch shipped;
  private final SketchStore store;
  private int users;

  private OpenCopy(ShippedSketch shipped) {
    this.shipped = shipped;
    store = shipped.openStore();
    try {
      sketch = store.open(shipped.copyName(), Sketch.class);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** Counts one more user, who must close the result once. */
  static OpenCopy of(ShippedSketch shipped) {
    synchronized (OPEN) {
      OpenCopy copy = OPEN.computeIfAbsent(shipped, OpenCopy::new);
      copy.users++;
      return copy;
    }
  }

  /** Does the same for one row. The copy stays open for a moment, since more rows will follow. */
  static OpenCopy forOneRow(ShippedSketch shipped) {
    synchronized (OPEN) {
      if (!OPEN.containsKey(shipped)) {
        CompletableFuture.delayedExecutor(LINGER_SECONDS, TimeUnit.SECONDS)
            .execute(of(shipped)::close);
      }
      return of(shipped);
    }
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(shipped);
        try (store) {
          sketch.close();
        }
      }
    }
  }
}
