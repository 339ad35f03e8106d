package io.sketchbook;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Words;

/**
 * A table whose cells are bits: the kernel of every filter but the counting one.
 *
 * <p>Bits are only ever set, so plain reads are safe: a stale one can only lack bits, and the CAS
 * that follows finds that out. Callers read the state word, a volatile, in every call.
 */
final class BitTable extends Table implements Claims.Keys {
  BitTable(Words words, long start, Geometry geometry, long salt) {
    super(words, start, geometry, salt, FilterMath.BITS);
  }

  @Override
  long occupied(long word) {
    return word;
  }

  @Override
  long rotate(long pattern, int distance) {
    return Long.rotateLeft(pattern, distance);
  }

  /**
   * Sets a key's bits, and says whether this caller won it.
   *
   * <p>The last word decides: all words are read, those that lack bits are completed in one fixed
   * order, and the winner is whoever completes the last of them by their own CAS. Two cannot win:
   * if their last words differ, one saw the other's last complete, and by then its own was complete
   * too. Nobody wins if another key completes that word first; {@link Claims} avoids that.
   */
  @Override
  public boolean add(long hash) {
    return addFrom(hash, 0);
  }

  /** Does what {@link #add} does, for a key of a chunk that {@link #fetchAll} has located. */
  boolean addAt(Chunk chunk, int key) {
    return addFrom(chunk, key, 0);
  }

  /** Adds the keys of such a chunk, and gives each its verdict. */
  void addAll(Chunk chunk) {
    // A CAS makes the JIT read every field again, so all that the loop needs is in locals.
    Chunk.Lane lane = chunk.lane(0);
    long[] firsts = lane.first;
    long[] seconds = lane.second;
    long[] firstMasks = lane.firstMask;
    long[] secondMasks = lane.secondMask;
    boolean[] verdicts = chunk.verdicts;
    for (int i = 0, size = chunk.size; i < size; i++) {
      long first = start + firsts[i];
      long second = start + seconds[i];
      long firstSeen = words.getPlain(first);
      long secondSeen = words.getPlain(second);
      boolean won = partitions > 1 && addFrom(chunk, i, 1);
      won = decide(won, first, firstSeen, firstMasks[i]);
      verdicts[i] = decide(won, second, secondSeen, secondMasks[i]);
    }
  }

  /** Does the same for a caller who needs no verdict. */
  void setAt(Chunk chunk, int key) {
    for (int partition = 0; partition < partitions; partition++) {
      Chunk.Lane lane = chunk.lane(partition);
      long first = start + lane.first[key];
      long second = start + lane.second[key];
      long secondSeen = words.getPlain(second);
      complete(first, words.getPlain(first), lane.firstMask[key]);
      complete(second, secondSeen, lane.secondMask[key]);
    }
  }

  @Override
  long merged(long ours, long theirs) {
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

  /** Reads on the way down and writes on the way up, so the stack holds what was read. */
  private boolean addFrom(long hash, int partition) {
    long probe = probe(hash, partition);
    long line = start + line(probe, partition);
    long picks = Remix.respread(probe);
    long first = firstWord(line, picks);
    long second = secondWord(line, picks);
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    boolean won = partition + 1 < partitions && addFrom(hash, partition + 1);
    won = decide(won, first, firstSeen, firstMask(picks));
    return decide(won, second, secondSeen, secondMask(picks));
  }

  private boolean addFrom(Chunk chunk, int key, int partition) {
    Chunk.Lane lane = chunk.lane(partition);
    long first = start + lane.first[key];
    long second = start + lane.second[key];
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    boolean won = partition + 1 < partitions && addFrom(chunk, key, partition + 1);
    won = decide(won, first, firstSeen, lane.firstMask[key]);
    return decide(won, second, secondSeen, lane.secondMask[key]);
  }

  /** A word that lacked bits overrules the verdict of those before it. */
  private boolean decide(boolean won, long offset, long seen, long bits) {
    return (bits & ~seen) == 0 ? won : complete(offset, seen, bits);
  }

  /** Returns once the word has all the bits, and says whether our CAS brought that about. */
  private boolean complete(long offset, long seen, long bits) {
    for (long word = seen; (bits & ~word) != 0; word = words.getVolatile(offset)) {
      if (words.compareAndSet(offset, word, word | bits)) {
        return true;
      }
    }
    return false;
  }
}
