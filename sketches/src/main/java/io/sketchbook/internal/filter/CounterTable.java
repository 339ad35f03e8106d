package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;

/**
 * A table whose cells are 4-bit counters, all 16 of a word changed by one CAS.
 *
 * <p>A counter is never below the number of keys that count on it, because one that reaches 15
 * stays there. An add or a remove that is cut short thus leaves counters too high, never too low.
 */
final class CounterTable extends Table {

  private static final long HIGH_BITS = LOW_BITS << 3;

  CounterTable(Words words, long start, Geometry geometry, long salt) {
    super(words, start, geometry, salt, FilterMath.COUNTERS);
  }

  /** Counts a key once more, and says whether it was absent. */
  boolean add(long hash) {
    return change(hash, true);
  }

  /** Counts each key, a line at a time. Every word still sees the keys in their order. */
  void addAll(Chunk chunk) {
    fetchAll(chunk);
    chunk.setAll(false);
    for (int partition = 0; partition < partitions; partition++) {
      Chunk.Lane lane = chunk.lane(partition);
      for (int i = 0; i < chunk.size; i++) {
        long zeros =
            stepLine(
                start + lane.first[i],
                lane.firstMask[i],
                start + lane.second[i],
                lane.secondMask[i],
                true);
        chunk.verdicts[i] |= zeros != 0;
      }
    }
  }

  /** Counts a key once less, unless it is certainly absent. */
  boolean remove(long hash) {
    boolean present = contains(hash);
    if (present) {
      change(hash, false);
    }
    return present;
  }

  @Override
  long merged(long ours, long theirs) {
    long lowSum = (ours & ~HIGH_BITS) + (theirs & ~HIGH_BITS);
    long carries = ((ours & theirs) | ((ours | theirs) & lowSum)) & HIGH_BITS;
    return (lowSum ^ ((ours ^ theirs) & HIGH_BITS)) | (carries >>> 3) * 15;
  }

  private boolean change(long hash, boolean up) {
    long zeros = 0;
    int partition = 0;
    do {
      long probe = probe(hash, partition);
      long line = start + line(probe, partition);
      long picks = Remix.respread(probe);
      zeros |=
          stepLine(
              firstWord(line, picks),
              firstMask(picks),
              secondWord(line, picks),
              secondMask(picks),
              up);
    } while (++partition < partitions);
    return zeros != 0;
  }

  /** Steps a key's two words of one line. Both are read before the CAS, which is a barrier. */
  private long stepLine(long first, long firstMarks, long second, long secondMarks, boolean up) {
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    return step(first, firstSeen, firstMarks, up) | step(second, secondSeen, secondMarks, up);
  }

  /** Moves the marked counters by one, and returns the marks of those that were zero. */
  private long step(long offset, long seen, long marks, boolean up) {
    for (long word = seen; ; word = words.getVolatile(offset)) {
      long movable = marks & ~saturated(word);
      long next = up ? word + movable : word - (movable & occupied(word));
      if (next == word || words.compareAndSet(offset, word, next)) {
        return marks & ~occupied(word);
      }
    }
  }

  private static long saturated(long word) {
    long pairs = word & word >>> 2;
    return pairs & pairs >>> 1 & LOW_BITS;
  }
}
