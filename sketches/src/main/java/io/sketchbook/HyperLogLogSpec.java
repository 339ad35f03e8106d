package io.sketchbook;

import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
import io.sketchbook.internal.distinct.DistinctUnion;
import java.time.Duration;
import java.util.Map;

/** The parameters of a {@link HyperLogLog}. */
public final class HyperLogLogSpec extends SketchSpec<HyperLogLog> {
  /** The default precision, which takes 16 KiB and gives a standard error of 0.59%. */
  public static final int DEFAULT_PRECISION = 14;

  private static final long serialVersionUID = 1L;

  private final HyperLogLogLayout layout;

  HyperLogLogSpec(HyperLogLogLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes a HyperLogLog by its precision.
   *
   * @param precision from 3 to 24; two more halve the error, which is 0.59% at 14
   * @return a spec of 2<sup>precision</sup> registers of one byte
   * @throws IllegalArgumentException if the precision is out of range
   */
  public static HyperLogLogSpec of(int precision) {
    return new HyperLogLogSpec(new HyperLogLogLayout(0, precision));
  }

  /**
   * Returns a copy of this spec with another seed, so that the error of its estimate is independent
   * of this one's. Only sketches with equal seeds can be merged.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public HyperLogLogSpec withSeed(long seed) {
    return new HyperLogLogSpec(new HyperLogLogLayout(seed, precision()));
  }

  /** {@return the base-2 logarithm of the number of registers} */
  public int precision() {
    return layout.precision();
  }

  /**
   * {@return the relative standard error of a large count, such as 0.0059 for 0.59%} That of a
   * small count is less.
   */
  public double standardError() {
    return DistinctUnion.standardError(precision());
  }

  /**
   * Returns the spec of a sketch that is like this one, but counts only the latest keys.
   *
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a spec with 10 slices, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if the window is out of range
   */
  public SlidingHyperLogLogSpec sliding(Duration window) {
    return new SlidingHyperLogLogSpec(new SlidingHyperLogLogLayout(layout, Windows.of(window)));
  }

  @Override
  HyperLogLogLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("precision", precision());
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof HyperLogLogSpec asked && precision() >= asked.precision();
  }
}
