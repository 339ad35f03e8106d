package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;

/**
 * A table whose cells are bits, as every Bloom filter but the counting one has.
 *
 * <p>Bits are only ever set, so plain reads are safe: a stale one can only lack bits, and the CAS
 * that follows finds that out. Callers read the state word, a volatile, in every call.
 */
class BitTable extends Table implements Claims.Keys {
  BitTable(Words words, long start, Geometry geometry, long salt) {
    super(words, start, geometry, salt, FilterMath.BITS);
  }

  /** Sets a key's bits, and says whether this caller won it. */
  @Override
  public final boolean add(long hash) {
    return add(hash, 0);
  }

  /** Does that from one partition on. */
  boolean add(long hash, int partition) {
    long probe = probe(hash, partition);
    long line = start + line(probe, partition);
    long picks = Remix.respread(probe);
    long first = firstWord(line, picks);
    long second = secondWord(line, picks);
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    boolean won = partition + 1 < partitions && add(hash, partition + 1);
    return complete(
        complete(won, first, firstSeen, firstMask(picks)), second, secondSeen, secondMask(picks));
  }

  /** Adds a key of a chunk that {@link #fetchAll} has located, and says whether this caller won. */
  boolean addAt(Chunk chunk, int key) {
    return addAt(chunk, key, 0);
  }

  /** Adds all keys of a fetched chunk, and gives each its verdict. */
  void addAll(Chunk chunk) {
    // A CAS makes the JIT read every field again, so all that the loop needs is in locals.
    Chunk.Lane lane = chunk.lane(0);
    long[] firsts = lane.first;
    long[] seconds = lane.second;
    long[] firstMasks = lane.firstMask;
    long[] secondMasks = lane.secondMask;
    boolean[] verdicts = chunk.verdicts;
    for (int i = 0, size = chunk.size; i < size; i++) {
      verdicts[i] =
          addAt(chunk, i, 0, start + firsts[i], firstMasks[i], start + seconds[i], secondMasks[i]);
    }
  }

  /** Sets the bits of a key of a fetched chunk, for a caller who needs no verdict. */
  @Override
  public final void setAt(Chunk chunk, int key) {
    for (int partition = 0; partition < partitions; partition++) {
      Chunk.Lane lane = chunk.lane(partition);
      long first = start + lane.first[key];
      long second = start + lane.second[key];
      long secondSeen = words.getPlain(second);
      complete(false, first, words.getPlain(first), lane.firstMask[key]);
      complete(false, second, secondSeen, lane.secondMask[key]);
    }
  }

  @Override
  final long merged(long ours, long theirs) {
    return ours | theirs;
  }

  /** Only for a table that nobody reads until a CAS says that it is clean. */
  void clear() {
    for (long offset = start; offset < start + geometry.byteSize(); offset += Long.BYTES) {
      // A store would make the page dirty, even a store of what is there.
      if (words.getPlain(offset) != 0) {
        words.setPlain(offset, 0);
      }
    }
  }

  private boolean addAt(Chunk chunk, int key, int partition) {
    Chunk.Lane lane = chunk.lane(partition);
    return addAt(
        chunk,
        key,
        partition,
        start + lane.first[key],
        lane.firstMask[key],
        start + lane.second[key],
        lane.secondMask[key]);
  }

  private boolean addAt(
      Chunk chunk,
      int key,
      int partition,
      long first,
      long firstBits,
      long second,
      long secondBits) {
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    boolean won = partition + 1 < partitions && addAt(chunk, key, partition + 1);
    return complete(complete(won, first, firstSeen, firstBits), second, secondSeen, secondBits);
  }

  /**
   * Returns once a word has some bits, with the verdict so far.
   *
   * <p>This is the winner rule: the last word decides. All of a key's words are read, those that
   * lack bits are completed in one fixed order, and the winner is whoever completes the last of
   * them by their own CAS. Two cannot win: if their last words differ, one saw the other's last
   * complete, and by then its own was complete too. Nobody wins if another key completes that word
   * first; {@link Claims} avoids that.
   *
   * <p>Its callers recurse over the partitions. They read on the way down and complete on the way
   * up, so the stack holds what was read.
   *
   * @param won the verdict of the words before this one, which stands if this one was complete
   */
  private boolean complete(boolean won, long offset, long seen, long bits) {
    if ((bits & ~seen) == 0) {
      return won;
    }
    for (long word = seen; (bits & ~word) != 0; word = words.getVolatile(offset)) {
      if (words.compareAndSet(offset, word, word | bits)) {
        return true;
      }
    }
    return false;
  }
}
