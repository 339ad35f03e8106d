package io.sketchbook;

import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.internal.distinct.DistinctUnion;
import java.util.Map;

/** The parameters of a {@link HyperLogLog}. */
public final class HyperLogLogSpec extends SketchSpec<HyperLogLog> {
  /** 16 KiB of registers, and a standard error of 0.59%. */
  public static final int DEFAULT_PRECISION = 14;

  private static final long serialVersionUID = 1L;

  private final HyperLogLogLayout layout;

  HyperLogLogSpec(HyperLogLogLayout layout) {
    this.layout = layout;
  }

  /** Sizes a sketch of 2<sup>precision</sup> bytes, for a precision from 3 to 24. */
  public static HyperLogLogSpec of(int precision) {
    return new HyperLogLogSpec(new HyperLogLogLayout(0, precision));
  }

  /** Returns a spec whose estimates err independently. Only equal seeds can be merged. */
  public HyperLogLogSpec withSeed(long seed) {
    return new HyperLogLogSpec(new HyperLogLogLayout(seed, precision()));
  }

  /** Returns the logarithm of the number of registers. */
  public int precision() {
    return layout.precision();
  }

  /** Returns the relative standard error of large counts. That of small ones is less. */
  public double standardError() {
    return DistinctUnion.standardError(precision());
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
