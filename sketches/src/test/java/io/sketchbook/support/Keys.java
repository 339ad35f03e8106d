package io.sketchbook.support;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.MembershipFilter;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;

/** Works through ranges of {@code long} keys, in batches. */
public final class Keys {
  /** No test adds a key from here on. */
  private static final long ABSENT = 1L << 50;

  private static final int BATCH = 1024;

  private Keys() {}

  /** Adds the keys from {@code from} to {@code to - 1}, and returns how many it won. */
  public static long add(KeySetSketch sketch, long from, long to) {
    return inBatches(sketch, from, to, sketch::addAll);
  }

  public static long found(MembershipFilter filter, long from, long to) {
    boolean[] results = new boolean[BATCH];
    return inBatches(filter, from, to, batch -> filter.mightContainAll(batch, results));
  }

  public static long falsePositives(MembershipFilter filter, long queries) {
    return found(filter, ABSENT, ABSENT + queries);
  }

  /** Returns a count that rare events with this mean pass about once in 100,000 trials. */
  public static long atMostByChance(double mean) {
    return (long) (mean + 4.3 * Math.sqrt(mean) + 3);
  }

  public static KeyBatch batch(KeySetSketch sketch, long from, long to) {
    KeyBatch batch = sketch.newBatch((int) (to - from));
    LongStream.range(from, to).forEach(batch::add);
    return batch;
  }

  private static long inBatches(
      KeySetSketch sketch, long from, long to, ToIntFunction<KeyBatch> call) {
    KeyBatch batch = sketch.newBatch(BATCH);
    long count = 0;
    for (long key = from; key < to; key++) {
      batch.add(key);
      if (batch.isFull() || key == to - 1) {
        count += call.applyAsInt(batch);
        batch.clear();
      }
    }
    return count;
  }
}
