package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/**
 * Picks exactly one winner for each new key, for two more CAS than setting its bits takes.
 *
 * <p>The low bits of a hash choose a slot, and the slot holds the rest of the last hash claimed:
 *
 * <pre>
 * bit 0  pending     1..8  count of claims     9..63  those bits of the hash
 * </pre>
 *
 * Whoever finds a claim pending finishes it first, so a dead or paused claimer blocks nobody. A key
 * is thus present before its slot is claimed again. A claim succeeds only if the slot has not
 * changed since before its key was seen absent, so no key is claimed twice.
 */
public final class Claims {
  private static final long SLOT_MASK = Geometry.CLAIMS_BYTES / Long.BYTES - 1;
  private static final long PENDING = 1;
  private static final long COUNT_MASK = SLOT_MASK & ~PENDING;

  /** The set whose keys are claimed. It finds a key by its hash or, faster, in a fetched chunk. */
  interface Keys {
    boolean contains(long hash);

    boolean add(long hash);

    default boolean containsAt(Chunk chunk, int key) {
      return contains(chunk.hashes[key]);
    }

    default void setAt(Chunk chunk, int key) {
      add(chunk.hashes[key]);
    }
  }

  private final Words words;
  private final long start;

  Claims(Words words, long start) {
    this.words = words;
    this.start = start;
  }

  /**
   * Says whether a filter needs claims. Without them, each writer beside the first denies about one
   * new key in 50 times the capacity its {@code true}, which must be far below the error rate.
   */
  public static boolean areNeeded(long capacity, double fpp) {
    return capacity * fpp < 100;
  }

  /**
   * Adds a key unless it is present, and says whether this caller won it.
   *
   * @param chunk a chunk that the set has fetched, and that has the key at this index; or null
   */
  boolean add(Keys keys, long hash, @Nullable Chunk chunk, int key) {
    long slot = start + (hash & SLOT_MASK) * Long.BYTES;
    while (true) {
      long seen = words.getVolatile(slot);
      long done = (hash & ~SLOT_MASK) | ((seen + 2) & COUNT_MASK);
      if ((seen & PENDING) != 0) {
        keys.add((seen & ~SLOT_MASK) | (hash & SLOT_MASK));
        words.compareAndSet(slot, seen, seen & ~PENDING);
      } else if (chunk == null ? keys.contains(hash) : keys.containsAt(chunk, key)) {
        return false;
      } else if (words.compareAndSet(slot, seen, done | PENDING)) {
        if (chunk == null) {
          keys.add(hash);
        } else {
          keys.setAt(chunk, key);
        }
        words.compareAndSet(slot, done | PENDING, done); // Fails if someone finished it for us.
        return true;
      }
    }
  }
}
