package io.sketchbook.bench.group;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.keys.Block;
import java.util.List;

/** A keyed HyperLogLog of visits. Each way of adding them starts from an empty one. */
record OurGroups(SketchStore store, Visits visits) {
  /** The precision of Redis, which has no other. */
  static final int PRECISION = 14;

  private static final String NAME = "visitors";

  KeyedHyperLogLog sketch() {
    return store.keyedHyperLogLog(NAME, PRECISION);
  }

  /** Returns the nanoseconds a pair. */
  double addSingly() {
    try (KeyedHyperLogLog sketch = emptySketch()) {
      return visits.nanosIn(
          (pages, users) -> {
            for (int i = 0; i < pages.length; i++) {
              sketch.add(pages[i], users[i]);
            }
          });
    }
  }

  /** Returns the nanoseconds a pair, with the filling of the batches. */
  double addInBatches() {
    try (KeyedHyperLogLog sketch = emptySketch()) {
      KeyBatch groups = sketch.newBatch(Block.BATCH);
      KeyBatch keys = new KeyBatch(Block.BATCH);
      return visits.nanosIn(
          (pages, users) -> {
            groups.clear();
            keys.clear();
            for (int i = 0; i < pages.length; i++) {
              groups.add(pages[i]);
              keys.add(users[i]);
            }
            sketch.addAll(groups, keys);
          });
    }
  }

  long compactedBytes() {
    store.merge("compacted", List.of(NAME));
    return store.open("compacted", KeyedHyperLogLog.class).sizeInBytes();
  }

  private KeyedHyperLogLog emptySketch() {
    store.delete(NAME);
    return sketch();
  }
}
