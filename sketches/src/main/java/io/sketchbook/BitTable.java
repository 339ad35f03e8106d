package io.sketchbook;

import io.sketchbook.format.Geometry;
import io.sketchbook.format.Remix;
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
    long line = line(probe, partition);
    long picks = Remix.respread(probe);
    long first = words.getPlain(firstWord(line, picks));
    long second = words.getPlain(secondWord(line, picks));
    long firstMask = firstMask(picks);
    long secondMask = secondMask(picks);

    boolean won = partition + 1 < partitions && addFrom(hash, partition + 1);
    if ((firstMask & ~first) != 0) {
      won = complete(firstWord(line, picks), first, firstMask);
    }
    if ((secondMask & ~second) != 0) {
      won = complete(secondWord(line, picks), second, secondMask);
    }
    return won;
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
