package io.sketchbook.spark;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The mapping of a shipped sketch, which its users in one JVM share. The last one closes it. */
final class MappedCopy implements AutoCloseable {
  private static final long LINGER_SECONDS = 1;
  private static final Map<ShippedSketch, MappedCopy> OPEN = new HashMap<>();

  /** A {@link Sketch}, or an immutable filter. */
  final Object sketch;

  private final ShippedSketch shipped;
  private final @Nullable SketchStore store;
  private int users;

  private MappedCopy(ShippedSketch shipped) {
    this.shipped = shipped;
    if (shipped.isImmutableFilter()) {
      store = null;
      sketch = shipped.mapFilter();
      return;
    }
    store = shipped.openStore();
    try {
      sketch = store.open(shipped.copyName(), Sketch.class);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** Returns the mapping, and opens it if need be. The caller must close the result once. */
  static MappedCopy of(ShippedSketch shipped) {
    synchronized (OPEN) {
      MappedCopy copy = OPEN.computeIfAbsent(shipped, MappedCopy::new);
      copy.users++;
      return copy;
    }
  }

  /** Returns the mapping for one row, and keeps it open for a moment for the rows that follow. */
  static MappedCopy forOneRow(ShippedSketch shipped) {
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
          if (sketch instanceof Sketch live) {
            live.close();
          }
        }
      }
    }
  }
}
