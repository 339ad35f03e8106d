package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/**
 * A table whose cells are bits, as every Bloom filter but the counting one has.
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

  /** Sets a key's bits, and says whether this caller won it. */
  @Override
  public boolean add(long hash) {
    return add(hash, 0);
  }

  /** Does that from one partition on. */
  boolean add(long hash, int partition) {
    long probe = probe(hash, partition);
    long line = start + line(probe, partition);
    long picks = Remix.respread(probe);
    return addLine(
        firstWord(line, picks),
        firstMask(picks),
        secondWord(line, picks),
        secondMask(picks),
        partition,
        null,
        hash);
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
          addLine(
              start + firsts[i], firstMasks[i], start + seconds[i], secondMasks[i], 0, chunk, i);
    }
  }

  /** Sets the bits of a key of a fetched chunk, for a caller who needs no verdict. */
  @Override
  public void setAt(Chunk chunk, int key) {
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

  private boolean addAt(Chunk chunk, int key, int partition) {
    Chunk.Lane lane = chunk.lane(partition);
    return addLine(
        start + lane.first[key],
        lane.firstMask[key],
        start + lane.second[key],
        lane.secondMask[key],
        partition,
        chunk,
        key);
  }

  /**
   * The winner rule: the last word decides. All of a key's words are read, those that lack bits are
   * completed in one fixed order, and the winner is whoever completes the last of them by their own
   * CAS. Two cannot win: if their last words differ, one saw the other's last complete, and by then
   * its own was complete too. Nobody wins if another key completes that word first; {@link Claims}
   * avoids that.
   *
   * <p>The recursion reads on the way down and writes on the way up, so the stack holds what was
   * read.
   *
   * @param key the key's index in the chunk or, if there is no chunk, its hash
   */
  private boolean addLine(
      long first,
      long firstBits,
      long second,
      long secondBits,
      int partition,
      @Nullable Chunk chunk,
      long key) {
    long firstSeen = words.getPlain(first);
    long secondSeen = words.getPlain(second);
    int next = partition + 1;
    boolean won =
        next < partitions && (chunk == null ? add(key, next) : addAt(chunk, (int) key, next));
    won = (firstBits & ~firstSeen) == 0 ? won : complete(first, firstSeen, firstBits);
    return (secondBits & ~secondSeen) == 0 ? won : complete(second, secondSeen, secondBits);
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
