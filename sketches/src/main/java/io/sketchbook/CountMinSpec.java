package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import java.time.Duration;
import java.util.Map;

/** The parameters of a {@link CountMin}. */
public final class CountMinSpec extends FrequencySpec<CountMin> {
  private static final long serialVersionUID = 1L;

  private final CountMinLayout layout;

  CountMinSpec(CountMinLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes a Count-Min sketch by its error.
   *
   * @param epsilon the most that an estimate may be too high, as a fraction of the sum of all
   *     counts
   * @param delta the probability that an estimate is higher still
   * @return a spec of ln(1 / delta) rows of e / epsilon counters, both rounded up
   * @throws IllegalArgumentException if an argument is not above 0 and below 1, or the sketch would
   *     be too large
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

  /**
   * Sizes a Count-Min sketch by its counters, which take 8 bytes each.
   *
   * @param width the number of counters in each row
   * @param depth the number of rows, from 1 to 64
   * @return a spec whose epsilon is e / width, and whose delta is e<sup>-depth</sup>
   * @throws IllegalArgumentException if an argument is out of range, or the sketch would be too
   *     large
   */
  public static CountMinSpec ofSize(long width, int depth) {
    return new CountMinSpec(new CountMinLayout(0, width, depth, false));
  }

  /**
   * Returns a copy of this spec with another seed, so that other keys share counters. Only sketches
   * with equal seeds can be merged.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public CountMinSpec withSeed(long seed) {
    return with(seed, isConservative());
  }

  /**
   * {@return a copy of this spec with conservative update, in which an add raises only the counters
   * that it must} Such a sketch over-counts much less, but its counters depend on the order of
   * adds, and nothing can be merged into it.
   */
  public CountMinSpec conservative() {
    return with(seed(), true);
  }

  /**
   * {@return true if the sketch uses conservative update, which over-counts less but takes no
   * merges}
   */
  public boolean isConservative() {
    return layout.conservative();
  }

  /**
   * Returns the spec of a sketch that is like this one, but counts only the latest keys.
   *
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a spec with 10 slices, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if the window is out of range, or this spec is conservative
   */
  public SlidingCountMinSpec sliding(Duration window) {
    return new SlidingCountMinSpec(new SlidingCountMinLayout(layout, Windows.of(window)));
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
