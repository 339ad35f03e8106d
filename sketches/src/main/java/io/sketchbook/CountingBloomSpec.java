package io.sketchbook;

import io.sketchbook.format.internal.CountingLayout;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.internal.filter.FilterMath;

/** The parameters of a {@link CountingBloomFilter}. */
public final class CountingBloomSpec extends BlockedBloomSpec<CountingBloomFilter> {
  private static final long serialVersionUID = 1L;

  private final CountingLayout layout;

  CountingBloomSpec(CountingLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes a counting filter by its capacity and false-positive rate.
   *
   * @param expectedKeys the number of distinct keys that it must hold at one time, from 1 to
   *     2<sup>44</sup>
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a spec that keeps that rate up to that many keys
   * @throws IllegalArgumentException if an argument is out of range, or 64-bit hashes or the
   *     largest file cannot give that rate for so many keys
   */
  public static CountingBloomSpec of(long expectedKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, expectedKeys, fpp, false);
    return with(
        terms, FilterMath.COUNTERS.forAccuracy(expectedKeys, fpp, FilterMath.COUNTING_OVERHEAD));
  }

  /**
   * Returns a copy of this spec with another seed, so that other keys are false positives. Only
   * sketches with equal seeds can be merged.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public CountingBloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed), layout.geometry());
  }

  /**
   * {@return a copy of this spec for a filter that never throws {@link SketchFullException}} Past
   * its capacity, such a filter's false-positive rate rises towards 1.
   */
  public CountingBloomSpec allowingOverfill() {
    return with(layout.terms().allowingOverfill(), layout.geometry());
  }

  @Override
  public double predictedFpp() {
    return FilterMath.COUNTERS.fpp(layout.geometry(), capacity());
  }

  private static CountingBloomSpec with(FilterTerms terms, Geometry geometry) {
    return new CountingBloomSpec(new CountingLayout(terms, geometry));
  }

  @Override
  CountingLayout layout() {
    return layout;
  }
}
