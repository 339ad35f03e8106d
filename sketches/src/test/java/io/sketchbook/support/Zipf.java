package io.sketchbook.support;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Seeded streams of the keys 0 to 999,999, in which key r has a weight of (r + 1)^-1.1. */
public final class Zipf {
  public static final int KEYS = 1_000_000;

  private Zipf() {}

  public static int[] stream(int length, long seed) {
    double[] cumulative = new double[KEYS];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -1.1));
    Arrays.parallelPrefix(cumulative, Double::sum);
    return new SplittableRandom(seed)
        .doubles(length, 0, cumulative[KEYS - 1])
        .mapToInt(point -> Arrays.binarySearch(cumulative, point))
        .map(index -> index < 0 ? ~index : index)
        .toArray();
  }

  public static int[] counts(int[] stream) {
    int[] counts = new int[KEYS];
    for (int key : stream) {
      counts[key]++;
    }
    return counts;
  }
}
