package io.sketchbook.internal.batch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A few keys of a batch, and the space in which a sketch works on them.
 *
 * <p>Java has no prefetch instruction, and a processor overlaps only the cache misses that lie
 * within a few hundred instructions. So sketches do a chunk in passes: work out every address, read
 * them all in a loop that does nothing else, and only then look at what was read. The first pass
 * vectorizes as well, as long as all its arrays start at 0.
 */
public final class Chunk {
  /** Enough to hide the first and last miss of a pass, and few enough to stay in the cache. */
  public static final int CAPACITY = 512;

  public final Batch batch;
  public final long[] hashes = new long[CAPACITY];
  public final boolean[] verdicts = new boolean[CAPACITY];
  public int size;

  /** The index in the batch of the first key, in a chunk that was not chosen from another. */
  public int start;

  /** In a chunk that was chosen from another, the index that each key has there. */
  public final int[] origins = new int[CAPACITY];

  /** In a chunk of combined keys, how often each came. */
  public final int[] repeats = new int[CAPACITY];

  /** For Count-Min, the least counter of each key so far. For pairs, the second hash of each. */
  public final long[] estimates = new long[CAPACITY];

  private final short[] recent = new short[4 * CAPACITY];
  private Lane[] lanes = {};
  private @Nullable Chunk selection;

  Chunk(Batch batch) {
    this.batch = batch;
  }

  void load(long[] source, int from, int count) {
    System.arraycopy(source, from, hashes, 0, count);
    start = from;
    size = count;
  }

  /** Returns the working space for one of each key's lines. */
  public Lane lane(int index) {
    while (index >= lanes.length) {
      lanes = Arrays.copyOf(lanes, lanes.length + 1);
      lanes[lanes.length - 1] = new Lane();
    }
    return lanes[index];
  }

  public void setAll(boolean verdict) {
    Arrays.fill(verdicts, 0, size, verdict);
  }

  /** Returns the keys that have this verdict, as a chunk that is reused by the next call. */
  public Chunk select(boolean verdict) {
    Chunk chosen = selection();
    int count = 0;
    for (int i = 0; i < size; i++) {
      chosen.hashes[count] = hashes[i];
      chosen.origins[count] = i;
      count += verdicts[i] ^ !verdict ? 1 : 0; // With == the JIT would branch.
    }
    chosen.size = count;
    return chosen;
  }

  /**
   * Returns a chunk, reused by the next call, in which repeated keys are combined. A few repeats
   * stay apart, since two keys may share a place in the index.
   */
  public Chunk combine() {
    Chunk combined = selection();
    int count = 0;
    for (int i = 0; i < size; i++) {
      int place = (int) hashes[i] & (recent.length - 1);
      int earlier = recent[place];
      // The key is appended on trial, so that no branch depends on whether it is a repeat.
      combined.hashes[count] = hashes[i];
      combined.origins[count] = i;
      combined.repeats[count] = 0;
      int index = Math.min(earlier, count);
      index = combined.hashes[index] == hashes[i] ? index : count;
      combined.repeats[index]++;
      recent[place] = (short) index;
      count = Math.max(count, index + 1);
    }
    combined.size = count;
    return combined;
  }

  /** Takes over the verdicts of the keys that were selected. */
  public void adopt(Chunk chosen) {
    for (int i = 0; i < chosen.size; i++) {
      verdicts[chosen.origins[i]] = chosen.verdicts[i];
    }
  }

  public int countTrue() {
    return count(verdicts, 0);
  }

  /** Counts the true results at the indices that these keys have in the batch. */
  public int countTrueIn(boolean[] results) {
    return count(results, start);
  }

  /** Copies the verdicts to their keys' indices in the batch, and returns how many are true. */
  public int report(boolean[] results) {
    System.arraycopy(verdicts, 0, results, start, size);
    return countTrue();
  }

  private int count(boolean[] flags, int from) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += flags[from + i] ? 1 : 0;
    }
    return count;
  }

  private Chunk selection() {
    if (selection == null) {
      selection = new Chunk(batch);
    }
    return selection;
  }

  public long sumOfHashes() {
    long sum = 0;
    for (int i = 0; i < size; i++) {
      sum += hashes[i];
    }
    return sum;
  }

  /** For each key, two words: their offsets in a table, its cells there, and the first as read. */
  public static final class Lane {
    public final long[] first = new long[CAPACITY];
    public final long[] second = new long[CAPACITY];
    public final long[] firstMask = new long[CAPACITY];
    public final long[] secondMask = new long[CAPACITY];
    public final long[] firstSeen = new long[CAPACITY];
  }
}
