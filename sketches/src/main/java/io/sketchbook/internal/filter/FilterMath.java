package io.sketchbook.internal.filter;

import static io.sketchbook.format.internal.Geometry.WORDS_PER_LINE;
import static java.lang.StrictMath.exp;
import static java.lang.StrictMath.log;
import static java.lang.StrictMath.log1p;
import static java.lang.StrictMath.pow;

import io.sketchbook.format.internal.Geometry;
import java.util.function.LongPredicate;

/**
 * The error of a {@link Table}, and the smallest table for an error. All of it is in {@link
 * StrictMath}, so that one spec gives one shape on every JVM.
 *
 * <p>The classical formula is too hopeful here, because keys fall unevenly on lines. With w cells
 * in a word and b probes, a key that hits a line leaves i given cells of one word alone with chance
 * a(i) = 1 - (1 - C(w - i, b) / C(w, b)) / 4. By inclusion and exclusion, after j keys a query
 * finds that word's cells in use with chance Σ (-1)^i C(b, i) a(i)^j. The square of that, for two
 * words, has a closed mean over the binomial j. Lines are independent, and to their product come
 * the n / 2^64 of equal hashes.
 */
public record FilterMath(int cellsPerWord) {
  public static final FilterMath BITS = new FilterMath(Long.SIZE);
  public static final FilterMath COUNTERS = new FilterMath(Long.SIZE / 4);

  /** How much larger than the classical size a table may be, to touch fewer lines. */
  public static final double USUAL_OVERHEAD = 1.10;

  /** The same for a table that is one of several that a query reads, where lines cost more. */
  public static final double LAYERED_OVERHEAD = 1.2;

  /** The same for counters, which are few to a word, and so would take many lines. */
  public static final double COUNTING_OVERHEAD = 1.3;

  /** Covers what a line loses because its cells come from 1,024 patterns rather than all. */
  private static final double PATTERN_ALLOWANCE = 1.003;

  /** The formula gives a mean over sets of keys, so sizing aims a little below the promise. */
  private static final double AIM = 0.98;

  private static final double LN_2 = log(2);
  private static final int WORDS_PER_HALF = WORDS_PER_LINE / 2;

  /** Below a page, a table saves nothing, and luck decides its error. */
  private static final int MIN_LINES = 64;

  /** Above this rate so few cells stay free that luck could fill them all. */
  private static final double MAX_SIZED_FPP = 0.99;

  public static double classicalBitsPerKey(double fpp) {
    return -log(fpp) / (LN_2 * LN_2);
  }

  public static double classicalProbes(double fpp) {
    return -log(fpp) / LN_2;
  }

  public static double classicalFpp(double bitsPerKey) {
    return exp(-bitsPerKey * LN_2 * LN_2);
  }

  public static double hashCollisions(double keys) {
    return keys * 0x1p-64;
  }

  /** Returns the rate at which a filter that promises {@code fpp} refuses new keys. */
  public static double overfullFpp(double fpp) {
    return Math.min(10 * fpp, (1 + fpp) / 2);
  }

  /** Returns what is left of a rate for the cells, once equal hashes have had their share. */
  public static double cellBudget(long keys, double fpp) {
    requireEnoughHashes(keys, fpp, 0.9 * fpp);
    return fpp - hashCollisions((double) keys);
  }

  static void requireEnoughHashes(long keys, double fpp, double allowedCollisions) {
    double collisions = hashCollisions((double) keys);
    if (collisions > allowedCollisions) {
      throw new IllegalArgumentException(
          "fpp is "
              + fpp
              + ", but with "
              + keys
              + " keys 64-bit hashes alone err at "
              + collisions
              + "; ask for a higher rate, or shard the keys");
    }
  }

  long cells(long lines) {
    return lines * WORDS_PER_LINE * cellsPerWord;
  }

  /** Returns the rate of false positives with this many distinct keys. */
  public double fpp(Geometry geometry, long keys) {
    return Math.min(1, cellFpp(geometry, keys) + hashCollisions((double) keys));
  }

  /** Estimates the keys in a table from the cells in use among some of its lines. */
  double keys(Geometry geometry, long usedCells, long lines) {
    double cells = (double) cells(lines);
    double hitByOneKey = (1 - spares(1, geometry.probesPerWord())) / geometry.linesPerPartition();
    return log1p(-Math.min((double) usedCells, cells - 0.5) / cells) / log1p(-hitByOneKey);
  }

  /** Returns the table for a filter that promises {@code fpp} at this many keys. */
  public Geometry forAccuracy(long keys, double fpp, double overhead) {
    double cellFpp = cellBudget(keys, fpp);
    Geometry shape = smallest(keys, cellFpp, overhead * log(fpp) / log(cellFpp));
    return limitedAt(shape, overfullFpp(fpp));
  }

  /** Returns the same shape, with the limit at which it reaches this rate. */
  public Geometry limitedAt(Geometry shape, double fpp) {
    return withLimit(shape, least(2, 1L << 60, keys -> fpp(shape, keys) > fpp) - 1);
  }

  long keysAtCellFpp(Geometry shape, double fpp) {
    return least(2, 1L << 60, keys -> cellFpp(shape, keys) > fpp) - 1;
  }

  static Geometry withLimit(Geometry shape, long keyLimit) {
    return new Geometry(
        shape.partitions(), shape.probesPerWord(), shape.linesPerPartition(), keyLimit);
  }

  /**
   * Returns the shape whose cells err at most at this rate and that touches the fewest lines among
   * those within the overhead, or else is the smallest.
   */
  public Geometry smallest(long keys, double cellFpp, double overhead) {
    double fpp = AIM * Math.min(cellFpp, MAX_SIZED_FPP);
    double cellsPerKey = classicalBitsPerKey(fpp / AIM);
    long sizedKeys = Math.max(keys, (long) (cells(MIN_LINES) / Math.max(2, cellsPerKey)));
    double probes = classicalProbes(fpp);
    Geometry best = null;
    for (int partitions = 1; 2 * partitions <= probes + 2; partitions++) {
      for (int perWord = 1; perWord <= Geometry.MAX_PROBES_PER_WORD; perWord++) {
        int probesPerKey = 2 * partitions * perWord;
        if (probesPerKey >= 0.5 * probes && probesPerKey <= 1.2 * probes + 2) {
          Geometry shape = sized(partitions, perWord, sizedKeys, fpp);
          best = best == null || shape.lines() < best.lines() ? shape : best;
        }
      }
      if (best != null && cells(best.lines()) <= overhead * cellsPerKey * sizedKeys) {
        break;
      }
    }
    if (best == null || cellFpp(best, sizedKeys) > fpp) {
      throw new IllegalArgumentException(
          keys + " keys at that rate need more than 32 TiB; shard them over several filters");
    }
    return best;
  }

  private Geometry sized(int partitions, int perWord, long keys, double fpp) {
    long lines =
        least(
            (MIN_LINES + partitions - 1) / partitions,
            Geometry.maxLinesPerPartition(partitions),
            each -> cellFpp(new Geometry(partitions, perWord, each, keys), keys) <= fpp);
    return new Geometry(partitions, perWord, lines, keys);
  }

  private double cellFpp(Geometry geometry, long keys) {
    int probes = geometry.probesPerWord();
    double[] weights = new double[probes + 1];
    double[] spared = new double[probes + 1];
    for (int i = 0; i <= probes; i++) {
      weights[i] = i == 0 ? 1 : -weights[i - 1] * (probes - i + 1) / i;
      spared[i] = spares(i, probes);
    }
    double line = 0;
    for (int i = 0; i <= probes; i++) {
      for (int k = 0; k <= i; k++) {
        double hit = (1 - spared[i] * spared[k]) / geometry.linesPerPartition();
        line += (k < i ? 2 : 1) * weights[i] * weights[k] * exp(keys * log1p(-hit));
      }
    }
    line *= probes > 1 ? PATTERN_ALLOWANCE : 1;
    return keys == 0 ? 0 : pow(Math.max(0, line), geometry.partitions());
  }

  /** Returns a(i). */
  private double spares(int cells, int probes) {
    double missed = 1;
    for (int probe = 0; probe < probes; probe++) {
      missed *= (double) (cellsPerWord - cells - probe) / (cellsPerWord - probe);
    }
    return 1 - (1 - missed) / WORDS_PER_HALF;
  }

  /** Returns the least number in the range that passes a monotone test, or else its end. */
  private static long least(long min, long max, LongPredicate test) {
    long low = min;
    long high = max;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
