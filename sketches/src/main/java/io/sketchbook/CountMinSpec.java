package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Require;
import java.util.Map;

/** The parameters of a {@link CountMin}. */
public final class CountMinSpec extends FrequencySpec<CountMin> {
  private static final long serialVersionUID = 1L;

  private final CountMinLayout layout;

  CountMinSpec(CountMinLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes a sketch that errs by over {@code epsilon} of the total with a chance of {@code delta}.
   */
  public static CountMinSpec of(double epsilon, double delta) {
    double width = Math.ceil(Math.E / Require.fraction("epsilon", epsilon));
    double depth = Math.ceil(-StrictMath.log(Require.fraction("delta", delta)));
    try {
      return ofSize((long) width, (int) depth);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "epsilon " + epsilon + " and delta " + delta + " ask too much: " + e.getMessage(), e);
    }
  }

  /** Sizes a sketch of {@code depth} rows of {@code width} counters, of 8 bytes each. */
  public static CountMinSpec ofSize(long width, int depth) {
    return new CountMinSpec(new CountMinLayout(0, width, depth, false));
  }

  /** Returns a spec in which other keys collide. Only equal seeds can be merged. */
  public CountMinSpec withSeed(long seed) {
    return with(seed, isConservative());
  }

  /**
   * Returns a spec whose adds raise only the counters that they must. That errs much less, but the
   * counters then depend on the order of adds, and nothing can be merged into the sketch.
   */
  public CountMinSpec conservative() {
    return with(seed(), true);
  }

  /** Says whether adds raise only the counters that they must. */
  public boolean isConservative() {
    return layout.conservative();
  }

  @Override
  CountMinLayout layout() {
    return layout;
  }

  @Override
  CountMinLayout counts() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    super.describe(parameters);
    parameters.put("conservative", isConservative());
  }

  private CountMinSpec with(long seed, boolean conservative) {
    return new CountMinSpec(new CountMinLayout(seed, width(), depth(), conservative));
  }

  /** Neither update can stand in for the other: one errs less, and the other takes merges. */
  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof CountMinSpec asked
        && super.meets(request)
        && isConservative() == asked.isConservative();
  }
}
