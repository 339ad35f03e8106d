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

  /** Sizes a filter to err at no more than {@code fpp} while it holds this many distinct keys. */
  public static CountingBloomSpec of(long expectedKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, expectedKeys, fpp, false);
    return with(
        terms, FilterMath.COUNTERS.forAccuracy(expectedKeys, fpp, FilterMath.COUNTING_OVERHEAD));
  }

  /** Returns a spec whose false positives are other keys. Only equal seeds can be merged. */
  public CountingBloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed), layout.geometry());
  }

  /** Returns a spec for a filter that never refuses a key, however often it then errs. */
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
