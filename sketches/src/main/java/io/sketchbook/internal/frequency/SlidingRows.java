package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import io.sketchbook.format.internal.TickWords;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.clock.Slices;
import io.sketchbook.offheap.Words;

/**
 * The rows of a Count-Min sketch in which each counter is a ring of {@link Slices}. A key has the
 * same counters as in {@link CountRows}, and a counter's value is the sum over a span of slices.
 *
 * <p>A word's count stops at its maximum, and then stands for {@link Long#MAX_VALUE}.
 *
 * <p>To spare each estimate the whole ring, a counter's <em>sum word</em> holds, for one tick, the
 * sum of the window's earlier slices. The first add to need it in a tick renews it. It misses no
 * finished add:
 *
 * <ol>
 *   <li>Whoever renews it reads the word, then the latest tick, then the ring, and swaps. So a sum
 *       for a tick has all that was counted before that tick was recorded.
 *   <li>An add that finds, after it has counted, that a later tick was recorded renews the word
 *       too. A rival who summed without that count then fails its CAS, or is overwritten.
 *   <li>A sum that was made while the ring moved on is for a tick that has passed, and a call that
 *       uses it starts over.
 * </ol>
 */
final class SlidingRows {
  private static final long FIRST_WORD = TickWords.END_OFFSET / Long.BYTES;

  private static final long UNKNOWN = -1;

  /** Up to this size a table stays in the cache, and to read ahead costs more than it saves. */
  private static final long CACHED_BYTES = 4 << 20;

  private final Words words;
  private final Slices slices;
  private final long width;
  private final int depth;
  private final int wordsPerCounter;
  private final long ringBytes;
  private final int countBits;
  private final long maxCount;
  private final long salt;
  private final boolean outgrowsCache;

  SlidingRows(Words words, SlidingCountMinLayout layout, Slices slices, long salt) {
    this.words = words;
    this.slices = slices;
    this.salt = salt;
    width = layout.plain().width();
    depth = layout.plain().depth();
    wordsPerCounter = SlidingCountMinLayout.wordsPerCounter(layout.window());
    ringBytes = (long) layout.window().ringSize() * Long.BYTES;
    countBits = layout.countBits();
    maxCount = (1L << countBits) - 1;
    outgrowsCache = layout.byteSize() > CACHED_BYTES;
  }

  /** Counts a key in a tick. Says false if that has expired, so that the add must be made anew. */
  boolean add(long hash, long count, long tick) {
    long slice = sliceOffset(tick);
    if (outgrowsCache) {
      touch(hash, slice);
    }
    for (int row = 0; row < depth; row++) {
      bump(counter(hash, row) + slice, count, tick);
    }
    return !slices.hasPassed(tick) || finishLate(hash, tick);
  }

  /** Does the same for combined keys. */
  boolean addAll(Chunk combined, long tick) {
    long slice = sliceOffset(tick);
    for (int row = 0; row < depth; row++) {
      long[] offsets = gather(combined, row, slice);
      for (int i = 0; i < combined.size; i++) {
        bump(offsets[i], combined.repeats[i], tick);
      }
    }
    boolean stands = true;
    for (int i = slices.hasPassed(tick) ? 0 : combined.size; i < combined.size; i++) {
      stands &= finishLate(combined.hashes[i], tick);
    }
    return stands;
  }

  /** Estimates a key in a tick and this many before it. */
  long estimate(long hash, long tick, int span) {
    long slice = sliceOffset(tick);
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      least = CountRows.lesser(least, valueOf(counter(hash, row), slice, tick, span));
    }
    return least;
  }

  /** Estimates a key in the window, for a writer, and leaves sums for the next estimates. */
  long estimateAfterAdd(long hash, long tick) {
    long slice = sliceOffset(tick);
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      long value = summed(counter(hash, row), slice, tick);
      if (value == UNKNOWN) {
        return estimateAnew(hash, tick);
      }
      least = CountRows.lesser(least, value);
    }
    return least;
  }

  private long estimateAnew(long hash, long tick) {
    for (int row = 0; row < depth; row++) {
      long ring = counter(hash, row);
      if (summed(ring, sliceOffset(tick), tick) == UNKNOWN) {
        renewSum(ring);
      }
    }
    return estimate(hash, tick, slices.all);
  }

  /** Estimates a key in one tick, of which it reads no other word. */
  long estimateIn(long hash, long tick) {
    long slice = sliceOffset(tick);
    long least = maxCount;
    for (int row = 0; row < depth; row++) {
      long word = words.getPlain(counter(hash, row) + slice);
      least = CountRows.lesser(least, countIn(word, tick, 0));
    }
    return least;
  }

  /** Returns the estimates, in an array that belongs to the chunk. */
  long[] estimateAll(Chunk chunk, long tick, int span) {
    long[] estimates = chunk.estimates;
    long slice = sliceOffset(tick);
    for (int row = 0; row < depth; row++) {
      gather(chunk, row, ringBytes); // Only so that the cache misses overlap.
      long[] rings = gather(chunk, row, 0);
      for (int i = 0; i < chunk.size; i++) {
        long least = row == 0 ? Long.MAX_VALUE : estimates[i];
        estimates[i] = CountRows.lesser(least, valueOf(rings[i], slice, tick, span));
      }
    }
    return estimates;
  }

  long total(long tick, int span) {
    long total = 0;
    for (long column = 0; column < width; column++) {
      total = CountRows.plus(total, sum(ringOf(column), tick, span));
    }
    return total;
  }

  /**
   * Drops the sums for ticks after the latest, which a copy or a power loss can leave. If the clock
   * is behind as well, they would lack what is counted until it gets there.
   */
  void dropSumsAhead() {
    for (long counter = 0; counter < width * depth; counter++) {
      long offset = ringOf(counter) + ringBytes;
      long word = words.getVolatile(offset);
      if (word != 0 && word - (slices.latest() << countBits) > maxCount) {
        words.compareAndSet(offset, word, 0);
      }
    }
  }

  /** Reads a key's rings so that the cache misses overlap, which they would not between CASes. */
  private void touch(long hash, long slice) {
    long seen = 0;
    for (int row = 0; row < depth; row++) {
      long ring = counter(hash, row);
      seen += words.getPlain(ring + slice) + words.getPlain(ring + ringBytes);
    }
    if (seen == -1) {
      Thread.onSpinWait(); // The JIT drops a read whose value has no use, even a volatile one.
    }
  }

  /** Brings a count into the sums for the ticks that began meanwhile, unless it has expired. */
  private boolean finishLate(long hash, long tick) {
    for (int row = 0; row < depth; row++) {
      renewSum(counter(hash, row));
    }
    return !slices.hasExpired(tick);
  }

  /** A sum is stored plus 1, so that a word which was never written has none. */
  private void renewSum(long ring) {
    long seen;
    long renewed;
    do {
      seen = words.getVolatile(ring + ringBytes);
      long tick = slices.latest();
      long earlier = Math.min(sum(ring, tick - 1, slices.all - 1), maxCount - 1);
      renewed = tick << countBits | (earlier + 1);
    } while (!words.compareAndSet(ring + ringBytes, seen, renewed));
  }

  private long valueOf(long ring, long slice, long tick, int span) {
    long value = span == slices.all ? summed(ring, slice, tick) : UNKNOWN;
    return value == UNKNOWN ? sum(ring, tick, span) : value;
  }

  /** Returns a counter's value in the window, unless its sum is stale or either word is full. */
  private long summed(long ring, long slice, long tick) {
    long earlier = words.getPlain(ring + ringBytes) - (tick << countBits) - 1;
    long present = countIn(words.getPlain(ring + slice), tick, 0);
    return earlier >= 0 && earlier < maxCount - 1 && present < maxCount
        ? earlier + present
        : UNKNOWN;
  }

  private boolean isOf(long word, long tick) {
    return (word ^ tick << countBits) >>> countBits == 0;
  }

  /** A word that already has the tick holds no later one, so it needs no check for expiry. */
  private void bump(long offset, long count, long tick) {
    long word;
    long counted;
    do {
      word = words.getPlain(offset);
      counted = Math.min(maxCount, countIn(word, tick, 0) + Math.min(maxCount, count));
    } while ((isOf(word, tick) || !slices.hasExpired(tick))
        && !words.compareAndSet(offset, word, tick << countBits | counted));
  }

  private long sum(long ring, long tick, int span) {
    long sum = 0;
    long carries = 0;
    long end = ring + ringBytes;
    // The JIT would unroll a loop with an index, which costs more than it saves on so few words.
    for (long offset = ring; offset != end; offset += Long.BYTES) {
      long count = countIn(words.getPlain(offset), tick, span);
      sum += count;
      carries |= count + 1;
    }
    return carries > maxCount ? Long.MAX_VALUE : sum;
  }

  /** Returns a word's count if it is of a tick or this many before, and else 0, with no branch. */
  private long countIn(long word, long tick, int span) {
    long age = ((tick << countBits | maxCount) - word) >>> countBits;
    return word & maxCount & ((age - span - 1) >> 63);
  }

  /** Reads one word of each key's counter in a row, and returns their offsets. */
  private long[] gather(Chunk chunk, int row, long offsetInCounter) {
    Chunk.Lane lane = chunk.lane(0);
    int size = chunk.size;
    for (int i = 0; i < size; i++) {
      lane.first[i] = counter(chunk.hashes[i], row) + offsetInCounter;
    }
    for (int i = 0; i < size; i++) {
      lane.firstSeen[i] = words.getPlain(lane.first[i]);
    }
    return lane.first;
  }

  /** Returns where in a ring the word of a tick is. */
  private long sliceOffset(long tick) {
    return (long) slices.positionOf(tick) * Long.BYTES;
  }

  private long counter(long hash, int row) {
    return ringOf(Remix.place(Remix.of(hash, salt, row), row, width));
  }

  private long ringOf(long counter) {
    return (FIRST_WORD + counter * wordsPerCounter) * Long.BYTES;
  }
}
