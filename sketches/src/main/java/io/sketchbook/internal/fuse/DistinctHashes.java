package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.MAX_KEYS;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.Remix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The hashes that a builder has been given, in 8 to 20 bytes for each distinct one.
 *
 * <p>An add only appends to a bucket, which drops its repeats whenever it has doubled. Buckets are
 * small enough for that to happen in the cache, where one table of all hashes would miss it on
 * every add. They are in the order of the places of a first {@link Peeling}, which keeps that in
 * the cache too.
 */
public final class DistinctHashes {
  private static final long SALT = FuseTable.saltFor(0);
  private static final int MIN_BLOCK = 32;
  private static final long[] NONE = {};

  /** Buckets that hold this many hashes on average are each split into {@link #SPLIT}. */
  private static final int SPLIT_SIZE = 2048;

  private static final int SPLIT = 16;

  /** With more, the ends of the buckets would not stay in the cache. */
  private static final int MAX_BUCKETS = 4096;

  /** The slots for each hash in the table that finds repeats, so that few probes need a second. */
  private static final int SLOTS_PER_HASH = 4;

  private final int maxKeys;
  private Bucket[] buckets = {new Bucket()};

  /** The hashes that are known to be distinct. About as many again may still be unchecked. */
  private int checked;

  /** A slot has the index of a hash in its bucket plus one, or 0 if it is empty. */
  private int[] slots = {};

  /** The hashes of the bucket whose repeats are being dropped. */
  private long[] gathered = {};

  /** Grows by blocks, since copying into a larger array would touch twice as much new memory. */
  private static final class Bucket {
    final List<long[]> closed = new ArrayList<>();
    int closedSize;
    long[] open = NONE;
    int openSize;
    int checked;

    void closeBlock() {
      if (openSize > 0) {
        closed.add(openSize == open.length ? open : Arrays.copyOf(open, openSize));
        closedSize += openSize;
      }
      open = NONE;
      openSize = 0;
    }
  }

  public DistinctHashes() {
    this(MAX_KEYS);
  }

  DistinctHashes(int maxKeys) {
    this.maxKeys = maxKeys;
  }

  public void add(long hash) {
    Bucket bucket = buckets[pick(hash, 0, buckets.length)];
    if (bucket.openSize < bucket.open.length) {
      bucket.open[bucket.openSize++] = hash;
    } else {
      makeRoom(bucket);
      add(hash);
    }
  }

  /** Returns the hashes, each once, in arrays that the caller must not change. */
  public List<long[]> blocks() {
    List<long[]> blocks = new ArrayList<>();
    for (Bucket bucket : buckets) {
      bucket.closeBlock();
      dropRepeats(bucket);
      blocks.addAll(bucket.closed);
    }
    slots = new int[0];
    gathered = NONE;
    return blocks;
  }

  private void makeRoom(Bucket bucket) {
    bucket.closeBlock();
    if (bucket.closedSize >= 2 * bucket.checked) {
      dropRepeats(bucket);
    }
    if (buckets.length < MAX_BUCKETS && checked / buckets.length >= SPLIT_SIZE) {
      split();
    } else {
      bucket.open = new long[Math.max(MIN_BLOCK, bucket.closedSize / 4)];
    }
  }

  private void split() {
    List<long[]> blocks = blocks();
    buckets = new Bucket[buckets.length * SPLIT];
    for (int i = 0; i < buckets.length; i++) {
      buckets[i] = new Bucket();
      buckets[i].open = new long[2 * checked / buckets.length];
    }
    checked = 0;
    for (long[] block : blocks) {
      for (long hash : block) {
        add(hash);
      }
    }
  }

  /** Takes a bucket that has no open block. */
  private void dropRepeats(Bucket bucket) {
    if (bucket.checked < bucket.closedSize) {
      gather(bucket);
      int distinct = moveDistinctToFront(gathered, bucket.closedSize);
      if (distinct < bucket.closedSize) {
        bucket.closed.clear();
        bucket.closed.add(Arrays.copyOf(gathered, distinct));
        bucket.closedSize = distinct;
      }
      checked += distinct - bucket.checked;
      bucket.checked = distinct;
    }
    if (checked > maxKeys) {
      throw new SketchFullException(
          "an immutable filter holds at most "
              + maxKeys
              + " distinct keys; spread them over several filters");
    }
  }

  private void gather(Bucket bucket) {
    gathered = gathered.length < bucket.closedSize ? new long[bucket.closedSize] : gathered;
    int count = 0;
    for (long[] block : bucket.closed) {
      System.arraycopy(block, 0, gathered, count, block.length);
      count += block.length;
    }
  }

  /** Returns how many of the hashes are distinct. */
  private int moveDistinctToFront(long[] hashes, int size) {
    int length = (int) Math.min(1 << 30, (long) SLOTS_PER_HASH * size);
    if (slots.length < length) {
      slots = new int[length];
    } else {
      Arrays.fill(slots, 0, length, 0);
    }
    int[] table = slots;
    int distinct = 0;
    for (int i = 0; i < size; i++) {
      long hash = hashes[i];
      int slot = pick(hash, 1, length);
      while (table[slot] != 0 && hashes[table[slot] - 1] != hash) {
        slot = slot + 1 == length ? 0 : slot + 1;
      }
      if (table[slot] == 0) {
        hashes[distinct++] = hash;
        table[slot] = distinct;
      }
    }
    return distinct;
  }

  /** Returns a number below the bound. Those of different uses are independent. */
  private static int pick(long hash, int use, int bound) {
    return (int) Remix.below(Remix.of(hash, SALT, use), bound);
  }
}
