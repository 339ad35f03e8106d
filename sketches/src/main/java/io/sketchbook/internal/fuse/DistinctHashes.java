package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.MAX_KEYS;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.Remix;

/**
 * The hashes that a builder has been given, each once: a table with linear probing, of 10 to 20
 * bytes a hash. It is in the order of the places of a first {@link Peeling}, which spares a sort.
 */
public final class DistinctHashes {
  private static final double MAX_LOAD = 0.8;
  private static final long SALT = FuseTable.saltFor(0);

  /** Hashes wait here, so that their cache misses can overlap. */
  private final long[] pending = new long[256];

  private final long[] seen = new long[pending.length];
  private final int maxKeys;
  private int pendingCount;

  /** A slot of 0 is empty. After {@link #toArray} these are all hashes, in no table. */
  private long[] slots = {};

  private int size;
  private boolean hasZero;

  public DistinctHashes() {
    this(MAX_KEYS);
  }

  DistinctHashes(int maxKeys) {
    this.maxKeys = maxKeys;
  }

  public void add(long hash) {
    if (pendingCount == pending.length) {
      flush();
    }
    pending[pendingCount++] = hash;
  }

  /** Returns the hashes, in an array that the caller must not change. */
  public long[] toArray() {
    flush();
    long[] hashes = new long[size];
    int count = 0;
    for (int i = 0; count < size - (hasZero ? 1 : 0); i++) {
      hashes[count] = slots[i];
      count += (int) ((slots[i] | -slots[i]) >>> 63);
    }
    slots = hashes;
    return hashes;
  }

  private void flush() {
    if (pendingCount > 0 && size + pendingCount > slots.length * MAX_LOAD) {
      grow();
    }
    for (int i = 0; i < pendingCount; i++) {
      seen[i] = slots[home(pending[i])];
    }
    for (int i = 0; i < pendingCount; i++) {
      insert(pending[i]);
    }
    pendingCount = 0;
  }

  private void insert(long hash) {
    int index = find(hash);
    if (hash == 0 ? !hasZero : slots[index] == 0) {
      if (size == maxKeys) {
        throw new SketchFullException(
            "an immutable filter holds at most "
                + maxKeys
                + " distinct keys; spread them over several filters");
      }
      slots[index] = hash;
      hasZero |= hash == 0;
      size++;
    }
  }

  private int find(long hash) {
    int index = home(hash);
    while (slots[index] != 0 && slots[index] != hash) {
      index = index + 1 == slots.length ? 0 : index + 1;
    }
    return index;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[(int) (Math.min(2L * size, maxKeys) / MAX_LOAD) + 2 * pending.length];
    for (long hash : old) {
      if (hash != 0) {
        slots[find(hash)] = hash;
      }
    }
  }

  private int home(long hash) {
    return (int) Remix.below(Remix.of(hash, SALT, 0), slots.length);
  }
}
