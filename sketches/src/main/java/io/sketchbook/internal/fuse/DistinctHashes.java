package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.MAX_KEYS;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.Remix;
import java.util.Arrays;

/**
 * The hashes that a builder has been given, in 8 to 16 bytes for each distinct one.
 *
 * <p>An add only appends to a bucket. A full bucket drops its repeats, and gets room for as many
 * hashes again as remain. Buckets are small enough for that to happen in the cache, where one table
 * of all hashes would miss it on every add. They are in the order of the places of a first {@link
 * Peeling}, which keeps that in the cache too.
 */
public final class DistinctHashes {
  private static final long SALT = FuseTable.saltFor(0);
  private static final int MIN_CAPACITY = 32;

  /** Buckets that hold this many hashes on average are each split into {@link #SPLIT}. */
  private static final int SPLIT_SIZE = 2048;

  private static final int SPLIT = 16;

  /** With more, the ends of the buckets would not stay in the cache. */
  private static final int MAX_BUCKETS = 4096;

  /** The slots for each hash in the table that finds repeats, so that few probes need a second. */
  private static final int SLOTS_PER_HASH = 4;

  private final int maxKeys;
  private Bucket[] buckets = {new Bucket(new long[MIN_CAPACITY], 0)};

  /** The hashes that are known to be distinct. Up to as many again have not been checked yet. */
  private int checked;

  /** A slot has the index of a hash in its bucket plus one, or 0 if it is empty. */
  private int[] slots = {};

  private static final class Bucket {
    long[] hashes;
    int size;
    int checked;

    Bucket(long[] hashes, int checked) {
      this.hashes = hashes;
      this.checked = checked;
      size = checked;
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
    if (bucket.size < bucket.hashes.length) {
      bucket.hashes[bucket.size++] = hash;
    } else {
      makeRoom(bucket);
      add(hash);
    }
  }

  /** Returns the hashes, each once, in an array that the caller must not change. */
  public long[] toArray() {
    for (Bucket bucket : buckets) {
      dropRepeats(bucket);
    }
    long[] hashes = new long[checked];
    int count = 0;
    for (Bucket bucket : buckets) {
      System.arraycopy(bucket.hashes, 0, hashes, count, bucket.size);
      count += bucket.size;
    }
    // The array takes the place of the buckets, which leaves their memory to the build.
    buckets = new Bucket[] {new Bucket(hashes, count)};
    slots = new int[0];
    return hashes;
  }

  private void makeRoom(Bucket bucket) {
    dropRepeats(bucket);
    int count = buckets.length;
    while (count < MAX_BUCKETS && checked / count >= SPLIT_SIZE) {
      count *= SPLIT;
    }
    if (count > buckets.length) {
      spreadOver(count);
    } else {
      bucket.hashes = Arrays.copyOf(bucket.hashes, Math.max(MIN_CAPACITY, 2 * bucket.size));
    }
  }

  private void spreadOver(int count) {
    DistinctHashes spread = new DistinctHashes(maxKeys);
    spread.buckets = new Bucket[count];
    Arrays.setAll(spread.buckets, i -> new Bucket(new long[2 * checked / count], 0));
    for (Bucket bucket : buckets) {
      for (int i = 0; i < bucket.size; i++) {
        spread.add(bucket.hashes[i]);
      }
    }
    buckets = spread.buckets;
    checked = spread.checked;
  }

  private void dropRepeats(Bucket bucket) {
    if (bucket.checked < bucket.size) {
      bucket.size = moveDistinctToFront(bucket.hashes, bucket.size);
      checked += bucket.size - bucket.checked;
      bucket.checked = bucket.size;
    }
    if (checked > maxKeys) {
      throw new SketchFullException(
          "an immutable filter holds at most "
              + maxKeys
              + " distinct keys; spread them over several filters");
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
