package io.sketchbook.internal.frequency;

import static io.sketchbook.format.internal.CountMinLayout.TOTALS;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The counters of a Count-Min sketch (Cormode and Muthukrishnan, 2005): a key has one in each row,
 * and its estimate is the least of them.
 *
 * <p>Counters stop at {@link Long#MAX_VALUE}. A fetch-and-add may carry one just past that, so a
 * negative counter reads as the maximum until its adder has put it back.
 */
final class CountRows {
  /** Billions of racing or killed adds of this much would be needed to wrap a counter around. */
  private static final long MAX_BLIND_ADD = 1L << 32;

  private static final long CONFLICT = -1;

  /** One counter out of order costs about as much to read as this many in a run. */
  private static final int COUNTERS_PER_PROBE = 8;

  final CountMinLayout layout;
  private final Words words;
  private final long totalsStart;
  private final long rowsStart;

  /** The start of the rows in words, from which the JIT can tell that each offset is aligned. */
  private final long firstCounter;

  private final long width;
  private final int depth;
  private final boolean conservative;
  private final long salt;

  CountRows(Words words, long start, CountMinLayout layout, long salt) {
    this.words = words;
    totalsStart = start;
    rowsStart = start + CountMinLayout.TOTALS_BYTES;
    firstCounter = rowsStart / Long.BYTES;
    this.layout = layout;
    width = layout.width();
    depth = layout.depth();
    conservative = layout.conservative();
    this.salt = salt;
  }

  long estimate(long hash) {
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      least = lesser(least, words.getPlain(counter(hash, row)));
    }
    return least;
  }

  /** Adds each key's estimate to the sum at its index. */
  void addEstimates(long[] hashes, long[] sums) {
    for (int i = 0; i < hashes.length; i++) {
      sums[i] = plus(sums[i], estimate(hashes[i]));
    }
  }

  /**
   * Adds to each sum the estimate that tables of one layout would give if they were merged, or the
   * sum of their own estimates, which is no higher, where that is cheaper to get.
   */
  static void addEstimatesOfSum(
      CountRows shape, Consumer<Consumer<CountRows>> forEachAlike, long[] hashes, long[] sums) {
    if (shape.width / COUNTERS_PER_PROBE > hashes.length) {
      forEachAlike.accept(table -> table.addEstimates(hashes, sums));
      return;
    }
    long[] counters = new long[Math.toIntExact(shape.width * shape.depth)];
    forEachAlike.accept(table -> table.addCounters(counters));
    for (int i = 0; i < hashes.length; i++) {
      long least = Long.MAX_VALUE;
      for (int row = 0; row < shape.depth; row++) {
        long offset = shape.counter(hashes[i], row) - shape.rowsStart;
        least = Math.min(least, counters[(int) (offset / Long.BYTES)]);
      }
      sums[i] = plus(sums[i], least);
    }
  }

  /** Counts a key, and returns its estimate. */
  long add(long hash, long count) {
    if (conservative) {
      return addConservatively(hash, count);
    }
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      least = lesser(least, bump(counter(hash, row), count));
    }
    // Two adds of a key that overtake each other between rows each miss the other's count. A top-K
    // ranks by what is returned, so where that is more than 1, the last to finish must see both.
    return count > 1 ? estimate(hash) : least;
  }

  /** Returns the estimates, in an array that belongs to the chunk. */
  long[] estimateAll(Chunk chunk) {
    long[] estimates = chunk.estimates;
    int size = chunk.size;
    Arrays.fill(estimates, 0, size, Long.MAX_VALUE);
    for (int row = 0; row < depth; row++) {
      lower(estimates, gather(chunk, row).firstSeen, size);
    }
    return estimates;
  }

  /** Counts combined keys, a row at a time where order does not matter. */
  void addAll(Chunk combined) {
    int size = combined.size;
    int[] counts = combined.repeats;
    if (conservative) {
      for (int row = 0; row < depth; row++) {
        gather(combined, row); // Only so that the cache misses overlap.
      }
      for (int i = 0; i < size; i++) {
        addConservatively(combined.hashes[i], counts[i]);
      }
      return;
    }
    for (int row = 0; row < depth; row++) {
      long[] counters = gather(combined, row).first;
      for (int i = 0; i < size; i++) {
        bump(counters[i], counts[i]);
      }
    }
  }

  long total() {
    return plus(sum(totalsStart, TOTALS), conservative ? 0 : sum(rowsStart, width));
  }

  /** Adds the counters of a table of this shape to these, which must not be conservative. */
  void merge(CountRows other) {
    long firstRow = 0;
    for (long i = 0; i < width * depth; i++) {
      long theirs = valueOf(other.words.getPlain(other.rowsStart + i * Long.BYTES));
      if (theirs != 0) {
        bump(rowsStart + i * Long.BYTES, theirs);
        firstRow = i < width ? plus(firstRow, theirs) : firstRow;
      }
    }
    long totals = other.sum(other.totalsStart, TOTALS);
    bump(totalsStart, other.conservative ? Math.max(0, totals - firstRow) : totals);
  }

  static long plus(long a, long b) {
    return valueOf(a + b);
  }

  /**
   * Raises only the counters that are below the key's new estimate, each by a CAS from the value
   * that was read, and starts over if one fails. Two adds of a key that both succeed thus cover
   * disjoint ranges of counts: otherwise both would have moved the same lowest counter from the
   * same value. A CAS-max would lose one of them.
   */
  private long addConservatively(long hash, long count) {
    bump(totalsStart + Remix.below(Remix.of(hash, salt, depth), TOTALS) * Long.BYTES, count);
    long estimate;
    do {
      // With the lowest counter raised last, a weight is not added again after a conflict.
      int lowest = count > 1 ? lowestRow(hash) : 0;
      estimate = raise(hash, count, lowest, depth, Long.MAX_VALUE);
    } while (estimate == CONFLICT);
    return estimate;
  }

  /** Reads on the way down and writes on the way up, so the stack holds what was read. */
  private long raise(long hash, long count, int row, int rowsLeft, long leastAbove) {
    long counter = counter(hash, row);
    long seen = words.getVolatile(counter);
    long least = Math.min(leastAbove, valueOf(seen));
    long target =
        rowsLeft == 1
            ? plus(least, count)
            : raise(hash, count, row + 1 == depth ? 0 : row + 1, rowsLeft - 1, least);
    return valueOf(seen) >= target || words.compareAndSet(counter, seen, target)
        ? target
        : CONFLICT;
  }

  private int lowestRow(long hash) {
    int lowest = 0;
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      long value = valueOf(words.getPlain(counter(hash, row)));
      if (value < least) {
        least = value;
        lowest = row;
      }
    }
    return lowest;
  }

  private static void lower(long[] estimates, long[] counters, int size) {
    for (int i = 0; i < size; i++) {
      estimates[i] = lesser(estimates[i], counters[i]);
    }
  }

  /** Without a branch, which would be mispredicted half the time. A negative counter never wins. */
  static long lesser(long estimate, long counter) {
    long difference = counter - estimate;
    return estimate + (difference & ((difference & ~counter) >> 63));
  }

  /** Finds and reads each key's counter in a row, as the first word of a lane. */
  private Chunk.Lane gather(Chunk chunk, int row) {
    Chunk.Lane lane = chunk.lane(0);
    int size = chunk.size;
    for (int i = 0; i < size; i++) {
      lane.first[i] = Remix.of(chunk.hashes[i], salt, row);
    }
    Remix.allBelow(lane.first, size, width);
    long rowStart = place(0, row);
    for (int i = 0; i < size; i++) {
      lane.first[i] = rowStart + lane.first[i] * Long.BYTES;
    }
    for (int i = 0; i < size; i++) {
      lane.firstSeen[i] = words.getPlain(lane.first[i]);
    }
    return lane;
  }

  private long counter(long hash, int row) {
    return place(Remix.of(hash, salt, row), row);
  }

  private long place(long remixed, int row) {
    return (firstCounter + Remix.place(remixed, row, width)) * Long.BYTES;
  }

  private long bump(long counter, long count) {
    if (count > MAX_BLIND_ADD) {
      return bumpCarefully(counter, count);
    }
    long before = words.getAndAdd(counter, count);
    return before + count >= 0 ? before + count : bumpCarefully(counter, 0);
  }

  private long bumpCarefully(long counter, long count) {
    while (true) {
      long before = words.getVolatile(counter);
      long after = plus(valueOf(before), count);
      if (words.compareAndSet(counter, before, after)) {
        return after;
      }
    }
  }

  private void addCounters(long[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] = plus(sums[i], valueOf(words.getPlain(rowsStart + (long) i * Long.BYTES)));
    }
  }

  private long sum(long start, long counters) {
    long sum = 0;
    for (long i = 0; i < counters; i++) {
      sum = plus(sum, valueOf(words.getPlain(start + i * Long.BYTES)));
    }
    return sum;
  }

  private static long valueOf(long counter) {
    return counter < 0 ? Long.MAX_VALUE : counter;
  }
}
