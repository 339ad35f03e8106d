package io.sketchbook;

import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.internal.filter.FilterMath;
import io.sketchbook.internal.filter.GrowthPlan;
import java.util.Map;
import java.util.OptionalLong;

/** The parameters of a {@link ScalableBloomFilter}. */
public final class ScalableBloomSpec extends BlockedBloomSpec<ScalableBloomFilter> {
  private static final long serialVersionUID = 1L;

  private final ScalableLayout layout;

  ScalableBloomSpec(ScalableLayout layout) {
    this.layout = layout;
  }

  /** Sizes a filter that holds this many keys before it first grows, and doubles when it does. */
  public static ScalableBloomSpec of(long initialKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, initialKeys, fpp, false);
    return new ScalableBloomSpec(
        new ScalableLayout(terms, GrowthPlan.firstStage(terms), 2, Long.MAX_VALUE));
  }

  /** Returns a spec whose false positives are other keys. */
  public ScalableBloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed), growthFactor(), layout.maxBytes());
  }

  /**
   * Sets how many times larger each stage is, from 2 to 16: more space, for fewer stages to ask.
   */
  public ScalableBloomSpec withGrowthFactor(int factor) {
    return with(layout.terms(), factor, layout.maxBytes());
  }

  /** Sets a length that the file never exceeds. */
  public ScalableBloomSpec withMaxSize(long bytes) {
    return with(layout.terms(), growthFactor(), bytes);
  }

  /** Returns how many times larger each stage is than the one before. */
  public int growthFactor() {
    return layout.growthFactor();
  }

  /** Returns the length that the file never exceeds, if one was set. */
  public OptionalLong maxSize() {
    long bytes = layout.maxBytes();
    return bytes == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  @Override
  public double predictedFpp() {
    return FilterMath.BITS.fpp(layout.geometry(), capacity());
  }

  @Override
  void describe(Map<String, Object> parameters) {
    super.describe(parameters);
    parameters.put("growthFactor", growthFactor());
    maxSize().ifPresent(bytes -> parameters.put("maxSize", bytes));
  }

  private ScalableBloomSpec with(FilterTerms terms, int growthFactor, long maxBytes) {
    return new ScalableBloomSpec(new ScalableLayout(terms, layout.first(), growthFactor, maxBytes));
  }

  @Override
  ScalableLayout layout() {
    return layout;
  }

  /** The filter grows, so the first guess does not matter. */
  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof ScalableBloomSpec asked && fpp() <= asked.fpp();
  }
}
