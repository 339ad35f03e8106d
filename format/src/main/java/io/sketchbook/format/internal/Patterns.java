package io.sketchbook.format.internal;

import io.sketchbook.format.KeyHash;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Words with a given number of cells marked. A key chooses its cells in a word by taking one and
 * rotating it, which costs a third of the instructions of choosing each cell, whatever their
 * number.
 */
public final class Patterns {
  public static final int COUNT = 1024;

  /** Built on first use, and shared, so that they stay in the cache. */
  private static final Map<List<Integer>, long[]> BUILT = new ConcurrentHashMap<>();

  private Patterns() {}

  /** Returns the patterns that mark this many distinct cells by their lowest bits. */
  public static long[] of(int bitsPerCell, int cells) {
    return BUILT.computeIfAbsent(List.of(bitsPerCell, cells), key -> build(bitsPerCell, cells));
  }

  private static long[] build(int bitsPerCell, int cells) {
    long[] patterns = new long[COUNT];
    long draw = 0;
    for (int i = 0; i < COUNT; i++) {
      while (Long.bitCount(patterns[i]) < cells) {
        patterns[i] |= 1L << (KeyHash.of(draw++) & (Long.SIZE - bitsPerCell));
      }
    }
    return patterns;
  }
}
