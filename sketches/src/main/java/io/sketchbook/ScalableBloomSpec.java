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

  /**
   * Sizes a filter that grows, by its initial capacity and its false-positive rate.
   *
   * @param initialKeys the number of distinct keys that it holds before it first grows. A low guess
   *     costs only speed and space
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a spec with a growth factor of 2 and no maximum size
   * @throws IllegalArgumentException if an argument is out of range, or 64-bit hashes or the
   *     largest file cannot give that rate for so many keys
   */
  public static ScalableBloomSpec of(long initialKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, initialKeys, fpp, false);
    return new ScalableBloomSpec(
        new ScalableLayout(terms, GrowthPlan.firstStage(terms), 2, Long.MAX_VALUE));
  }

  /**
   * Returns a copy of this spec with another seed, so that other keys are false positives.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public ScalableBloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed), growthFactor(), layout.maxBytes());
  }

  /**
   * Returns a copy of this spec with another growth factor. A larger factor takes more space, and
   * leaves fewer stages for a query to read.
   *
   * @param factor how many times larger each stage is than the one before, from 2 to 16
   * @return the new spec
   * @throws IllegalArgumentException if the factor is out of range
   */
  public ScalableBloomSpec withGrowthFactor(int factor) {
    return with(layout.terms(), factor, layout.maxBytes());
  }

  /**
   * Returns a copy of this spec with a limit on the length of the file. A filter that is full at
   * that limit refuses new keys with {@link SketchFullException}.
   *
   * @param bytes the limit; {@link Long#MAX_VALUE} for none
   * @return the new spec
   * @throws IllegalArgumentException if a new file would be longer already
   */
  public ScalableBloomSpec withMaxSize(long bytes) {
    return with(layout.terms(), growthFactor(), bytes);
  }

  /** {@return how many times larger each stage is than the one before} */
  public int growthFactor() {
    return layout.growthFactor();
  }

  /** {@return the length in bytes that the file never exceeds, or empty if there is no limit} */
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
