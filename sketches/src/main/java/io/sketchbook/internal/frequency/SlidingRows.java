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
 */
final class SlidingRows {
  private static final long FIRST_WORD = TickWords.END_OFFSET / Long.BYTES;

  private final Words words;
  private final Slices slices;
  private final long width;
  private final int depth;
  private final int ringSize;
  private final int countBits;
  private final long maxCount;
  private final long salt;

  SlidingRows(Words words, SlidingCountMinLayout layout, Slices slices, long salt) {
    this.words = words;
    this.slices = slices;
    this.salt = salt;
    width = layout.plain().width();
    depth = layout.plain().depth();
    ringSize = layout.window().ringSize();
    countBits = layout.countBits();
    maxCount = (1L << countBits) - 1;
  }

  /** Counts a key in a tick. Says false if that has expired, so that the add must be made anew. */
  boolean add(long hash, long count, long tick) {
    touch(hash);
    long position = (long) slices.positionOf(tick) * Long.BYTES;
    for (int row = 0; row < depth; row++) {
      bump(counter(hash, row) + position, count, tick);
    }
    return !slices.hasExpired(tick);
  }

  /** Does the same for combined keys. */
  boolean addAll(Chunk combined, long tick) {
    for (int row = 0; row < depth; row++) {
      long[] offsets = gather(combined, row, slices.positionOf(tick));
      for (int i = 0; i < combined.size; i++) {
        bump(offsets[i], combined.repeats[i], tick);
      }
    }
    return !slices.hasExpired(tick);
  }

  /** Estimates a key in a tick and this many before it. */
  long estimate(long hash, long tick, int span) {
    long least = Long.MAX_VALUE;
    for (int row = 0; row < depth; row++) {
      least = CountRows.lesser(least, sum(counter(hash, row), tick, span));
    }
    return least;
  }

  /** Estimates a key in one tick, of which it reads no other word. */
  long estimateIn(long hash, long tick) {
    long position = (long) slices.positionOf(tick) * Long.BYTES;
    long least = maxCount;
    for (int row = 0; row < depth; row++) {
      long word = words.getPlain(counter(hash, row) + position);
      least = CountRows.lesser(least, countIn(word, tick, 0));
    }
    return least;
  }

  /** Returns the estimates, in an array that belongs to the chunk. */
  long[] estimateAll(Chunk chunk, long tick, int span) {
    long[] estimates = chunk.estimates;
    for (int row = 0; row < depth; row++) {
      gather(chunk, row, ringSize - 1); // Only so that the cache misses overlap.
      long[] counters = gather(chunk, row, 0);
      for (int i = 0; i < chunk.size; i++) {
        long least = row == 0 ? Long.MAX_VALUE : estimates[i];
        estimates[i] = CountRows.lesser(least, sum(counters[i], tick, span));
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

  /** Reads a key's rings so that the cache misses overlap, which they would not between CASes. */
  private void touch(long hash) {
    long seen = 0;
    for (int row = 0; row < depth; row++) {
      long ring = counter(hash, row);
      seen += words.getPlain(ring) + words.getPlain(ring + (ringSize - 1L) * Long.BYTES);
    }
    if (seen == -1) {
      Thread.onSpinWait(); // The JIT drops a read whose value has no use, even a volatile one.
    }
  }

  /** A word that already has the tick holds no later one, so it needs no check for expiry. */
  private void bump(long offset, long count, long tick) {
    long word;
    long counted;
    do {
      word = words.getPlain(offset);
      counted = Math.min(maxCount, countIn(word, tick, 0) + Math.min(maxCount, count));
    } while (((word ^ tick << countBits) >>> countBits == 0 || !slices.hasExpired(tick))
        && !words.compareAndSet(offset, word, tick << countBits | counted));
  }

  private long sum(long ring, long tick, int span) {
    long sum = 0;
    long carries = 0;
    long end = ring + (long) ringSize * Long.BYTES;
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
  private long[] gather(Chunk chunk, int row, int position) {
    Chunk.Lane lane = chunk.lane(0);
    int size = chunk.size;
    for (int i = 0; i < size; i++) {
      lane.first[i] = counter(chunk.hashes[i], row) + (long) position * Long.BYTES;
    }
    for (int i = 0; i < size; i++) {
      lane.firstSeen[i] = words.getPlain(lane.first[i]);
    }
    return lane.first;
  }

  private long counter(long hash, int row) {
    return ringOf(Remix.place(Remix.of(hash, salt, row), row, width));
  }

  private long ringOf(long counter) {
    return (FIRST_WORD + counter * ringSize) * Long.BYTES;
  }
}
