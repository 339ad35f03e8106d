package io.sketchbook.format.internal;

import io.sketchbook.format.KeyHash;

/**
 * Derives as many unrelated values from a key's one hash as its uses need. Each use has salts of
 * its own: a ring and a filter that shared hash bits would fill only part of each shard.
 */
public final class Remix {
  public static final int FILTER_LINES = 1;
  public static final int REGISTERS = 2;
  public static final int COUNT_ROWS = 3;
  public static final int CANDIDATES = 4;
  public static final int RING_POINTS = 5;
  public static final int RING_KEYS = 6;
  public static final int FINGERPRINTS = 7;
  public static final int GROUPS = 8;
  public static final int FUSE_CELLS = 9;

  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long MULTIPLIER = 0xD1342543DE82EF95L;

  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private Remix() {}

  /** Returns the salt for one use of a seed, and one stage or other part of that use. */
  public static long salt(long seed, int use, int part) {
    return KeyHash.of(KeyHash.of(seed) + ((long) use << 32) + part);
  }

  /** Returns the value for one line or row. Only its high bits are good. */
  public static long of(long hash, long salt, int index) {
    // The fold lets a weak hash that varies only in its high half still reach all of those.
    return (hash ^ (hash >>> 32) ^ (salt + index * GOLDEN)) * MULTIPLIER;
  }

  /** Maps the high bits of a value evenly onto 0 to {@code bound - 1}. */
  public static long below(long value, long bound) {
    return Math.multiplyHigh(value >>> 1, bound << 1);
  }

  /** Applies {@link #below} to the first values of an array, in place. */
  public static void allBelow(long[] values, int count, long bound) {
    if (bound > LOW_HALF) {
      for (int i = 0; i < count; i++) {
        values[i] = below(values[i], bound);
      }
      return;
    }
    // No vector instruction gives the high half of a product, so this takes it from two halves.
    long factor = bound & LOW_HALF;
    for (int i = 0; i < count; i++) {
      long value = values[i] >>> 1;
      values[i] = ((value >>> 32) * factor + (((value & LOW_HALF) * factor) >>> 32)) >>> 31;
    }
  }

  /** Returns the index of a value's place in one part of a table of equal parts. */
  public static long place(long value, int part, long placesPerPart) {
    return part * placesPerPart + below(value, placesPerPart);
  }

  /**
   * Returns high bits that stay even among the values for which {@link #below} gives one result.
   */
  public static long respread(long value) {
    return value * GOLDEN;
  }
}
