package io.sketchbook;

import io.sketchbook.format.internal.Geometry;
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
    while (true) {
      long seen = observe(hash);
      if ((seen & PENDING) != 0) {
        keys.add((seen & ~SLOT_MASK) | (hash & SLOT_MASK));
        words.compareAndSet(slot(hash), seen, seen & ~PENDING);
      } else if (keys.contains(hash)) {
        return false;
      } else if (claim(hash, seen)) {
        keys.add(hash);
        finish(hash, seen);
        return true;
      }
    }
  }

  /*
   * The steps of a win, for batches, which have quicker ways to test and set a key and come to add()
   * only when a step fails.
   */

  long observe(long hash) {
    return words.getVolatile(slot(hash));
  }

  /** For a key that was found absent after its slot was observed. */
  boolean claim(long hash, long seen) {
    return (seen & PENDING) == 0
        && words.compareAndSet(slot(hash), seen, done(hash, seen) | PENDING);
  }

  /** Changes nothing if someone has finished the claim for us. */
  void finish(long hash, long seen) {
    words.compareAndSet(slot(hash), done(hash, seen) | PENDING, done(hash, seen));
  }

  private long slot(long hash) {
    return start + (hash & SLOT_MASK) * Long.BYTES;
  }

  private static long done(long hash, long seen) {
    return (hash & ~SLOT_MASK) | ((seen + 2) & COUNT_MASK);
  }
}
