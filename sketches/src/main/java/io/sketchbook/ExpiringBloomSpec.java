package io.sketchbook;

import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.internal.filter.FilterMath;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The parameters of an {@link ExpiringBloomFilter}. */
public final class ExpiringBloomSpec extends BlockedBloomSpec<ExpiringBloomFilter> {
  private static final long serialVersionUID = 1L;

  private final ExpiringLayout layout;

  ExpiringBloomSpec(ExpiringLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes an expiring filter by its capacity, false-positive rate and window.
   *
   * @param keysPerWindow the most distinct keys in any one window, which may all come at once
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @param window the least time for which a key is held after its last add, from 10 milliseconds
   *     to 10 years; it is rounded up to whole milliseconds
   * @return a spec of two generations, which forgets a key within one and a half windows
   * @throws IllegalArgumentException if an argument is out of range, or 64-bit hashes or the
   *     largest file cannot give that rate for so many keys
   */
  public static ExpiringBloomSpec of(long keysPerWindow, double fpp, Duration window) {
    return sized(new FilterTerms(0, keysPerWindow, fpp, false), roundedUpToMillis(window), 2);
  }

  /**
   * Returns a copy of this spec that expires keys in another number of steps per window. With g
   * generations a key is forgotten within 1 + 1/g windows, the file has g + 2 tables, and a query
   * reads g + 1 of them.
   *
   * @param generations from 1 to 8; the default is 2
   * @return the new spec
   * @throws IllegalArgumentException if the number is out of range, or the filter cannot then keep
   *     its rate
   */
  public ExpiringBloomSpec withGenerations(int generations) {
    return sized(layout.terms(), layout.windowMillis(), generations);
  }

  /**
   * Returns a copy of this spec with another seed, so that other keys are false positives.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public ExpiringBloomSpec withSeed(long seed) {
    return sized(layout.terms().withSeed(seed), layout.windowMillis(), generations());
  }

  /**
   * {@return a copy of this spec for a filter that never throws {@link SketchFullException}} Past
   * its capacity, such a filter's false-positive rate rises towards 1.
   */
  public ExpiringBloomSpec allowingOverfill() {
    return sized(layout.terms().allowingOverfill(), layout.windowMillis(), generations());
  }

  /** {@return the least time for which a key is held after its last add, in whole milliseconds} */
  public Duration window() {
    return Duration.ofMillis(layout.windowMillis());
  }

  /**
   * {@return the number of steps per window in which keys expire} With g of them, a key is
   * forgotten within 1 + 1/g windows.
   */
  public int generations() {
    return layout.generations();
  }

  /** {@return the predicted false-positive rate when every live generation is at capacity} */
  @Override
  public double predictedFpp() {
    return anyOf(generations() + 1, FilterMath.BITS.fpp(layout.geometry(), capacity()));
  }

  @Override
  void describe(Map<String, Object> parameters) {
    super.describe(parameters);
    parameters.put("window", window());
    parameters.put("generations", generations());
  }

  /** A burst, or keys that are renewed, can bring each live generation a whole window's keys. */
  private static ExpiringBloomSpec sized(FilterTerms terms, long windowMillis, int generations) {
    ExpiringLayout.requireGenerations(generations);
    double perLive = 1.0 / (generations + 1);
    double cellFpp = FilterMath.cellBudget(terms.capacity(), anyOf(perLive, terms.fpp()));
    Geometry shape =
        FilterMath.BITS.smallest(terms.capacity(), cellFpp, FilterMath.LAYERED_OVERHEAD);
    Geometry geometry =
        FilterMath.BITS.limitedAt(shape, anyOf(perLive, FilterMath.overfullFpp(terms.fpp())));
    return new ExpiringBloomSpec(new ExpiringLayout(terms, geometry, windowMillis, generations));
  }

  /** Returns 1 - (1 - chance)^tries. */
  private static double anyOf(double tries, double chance) {
    return -StrictMath.expm1(tries * StrictMath.log1p(-chance));
  }

  @Override
  ExpiringLayout layout() {
    return layout;
  }

  /** Another window would forget keys too soon or too late, and fewer generations too late. */
  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof ExpiringBloomSpec asked
        && super.meets(request)
        && window().equals(asked.window())
        && generations() >= asked.generations();
  }

  static long roundedUpToMillis(Duration time) {
    // The conversion saturates, where toMillis would overflow.
    long millis = TimeUnit.MILLISECONDS.convert(time);
    return millis
        + (millis < Long.MAX_VALUE && time.compareTo(Duration.ofMillis(millis)) > 0 ? 1 : 0);
  }
}
