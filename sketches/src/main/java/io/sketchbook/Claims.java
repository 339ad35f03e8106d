package io.sketchbook;

import io.sketchbook.format.Geometry;
import io.sketchbook.offheap.Words;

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
final class Claims {
  private static final long SLOT_MASK = Geometry.CLAIMS_BYTES / Long.BYTES - 1;
  private static final long PENDING = 1;
  private static final long COUNT_MASK = SLOT_MASK & ~PENDING;

  /** The set whose keys are claimed. */
  interface Keys {
    boolean contains(long hash);

    boolean add(long hash);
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
  static boolean areNeeded(long capacity, double fpp) {
    return capacity * fpp < 100;
  }

  /** Adds a key unless it is present, and says whether this caller won it. */
  boolean add(long hash, Keys keys) {
    long index = hash & SLOT_MASK;
    long slot = start + index * Long.BYTES;
    while (true) {
      long last = words.getVolatile(slot);
      if ((last & PENDING) != 0) {
        keys.add((last & ~SLOT_MASK) | index);
        words.compareAndSet(slot, last, last & ~PENDING);
        continue;
      }
      if (keys.contains(hash)) {
        return false;
      }
      long done = (hash & ~SLOT_MASK) | ((last + 2) & COUNT_MASK);
      if (words.compareAndSet(slot, last, done | PENDING)) {
        keys.add(hash);
        // Fails only if someone has finished the claim for us.
        words.compareAndSet(slot, done | PENDING, done);
        return true;
      }
    }
  }
}
