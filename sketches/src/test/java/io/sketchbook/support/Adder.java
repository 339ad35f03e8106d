package io.sketchbook.support;

import io.sketchbook.KeySetSketch;
import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;

/** A process that adds a range of keys to a filter, and prints the set of those that it won. */
public final class Adder {
  private static final int BATCH = 200;

  private Adder() {}

  /** Races four processes, two of them in batches, and returns the wins of each by offset. */
  public static List<BitSet> race(Path store, String name, int keys, boolean sameKeys)
      throws Exception {
    try (ChildJvms children = new ChildJvms()) {
      for (int i = 0; i < 4; i++) {
        children.start(Adder.class, store, name, sameKeys ? 0 : i * keys, keys, i >= 2);
      }
      return children.race().stream()
          .map(Base64.getDecoder()::decode)
          .map(BitSet::valueOf)
          .toList();
    }
  }

  public static void main(String[] args) throws IOException {
    long first = Long.parseLong(args[2]);
    int keys = Integer.parseInt(args[3]);
    boolean batched = Boolean.parseBoolean(args[4]);
    BitSet won = new BitSet(keys);
    boolean[] results = new boolean[BATCH];
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      KeySetSketch filter = store.open(args[1], KeySetSketch.class);
      ChildJvm.awaitGo();
      for (int from = 0; from < keys; from += BATCH) {
        int to = Math.min(keys, from + BATCH);
        if (batched) {
          filter.addAll(Keys.batch(filter, first + from, first + to), results);
        }
        for (int i = from; i < to; i++) {
          won.set(i, batched ? results[i - from] : filter.add(first + i));
        }
      }
    }
    System.out.println(Base64.getEncoder().encodeToString(won.toByteArray()));
  }
}
