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
   * Sizes a filter for this many distinct keys in any one window, even if they come all at once. It
   * forgets a key within one and a half windows.
   */
  public static ExpiringBloomSpec of(long keysPerWindow, double fpp, Duration window) {
    // The conversion saturates, where toMillis would overflow.
    long millis = TimeUnit.MILLISECONDS.convert(window);
    millis += millis < Long.MAX_VALUE && window.compareTo(Duration.ofMillis(millis)) > 0 ? 1 : 0;
    return sized(new FilterTerms(0, keysPerWindow, fpp, false), millis, 2);
  }

  /**
   * Sets the generations per window, from 1 to 8. With g of them a key is forgotten within 1 + 1/g
   * windows, the file has g + 2 tables, and a query reads g + 1.
   */
  public ExpiringBloomSpec withGenerations(int generations) {
    return sized(layout.terms(), layout.windowMillis(), generations);
  }

  /** Returns a spec whose false positives are other keys. */
  public ExpiringBloomSpec withSeed(long seed) {
    return sized(layout.terms().withSeed(seed), layout.windowMillis(), generations());
  }

  /** Returns a spec for a filter that never refuses a key, however often it then errs. */
  public ExpiringBloomSpec allowingOverfill() {
    return sized(layout.terms().allowingOverfill(), layout.windowMillis(), generations());
  }

  /** Returns the least time for which a key is held, in whole milliseconds. */
  public Duration window() {
    return Duration.ofMillis(layout.windowMillis());
  }

  /** Returns the generations per window. */
  public int generations() {
    return layout.generations();
  }

  /** Returns the rate with every live generation at capacity. */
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
}
