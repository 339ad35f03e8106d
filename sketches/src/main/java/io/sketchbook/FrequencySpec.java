package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import java.util.Map;

/**
 * The parameters of a {@link FrequencySketch}. An estimate exceeds the true count by more than
 * {@link #epsilon} times the sum of all counts with a probability of at most {@link #delta}.
 *
 * @param <S> the type of that sketch
 */
public abstract class FrequencySpec<S extends FrequencySketch> extends SketchSpec<S> {
  private static final long serialVersionUID = 1L;

  FrequencySpec() {}

  /** {@return the number of counters in each row} */
  public final long width() {
    return counts().width();
  }

  /** {@return the number of rows, in each of which a key has one counter} */
  public final int depth() {
    return counts().depth();
  }

  /**
   * {@return the bound on how much too high an estimate is, as a fraction of the sum of all counts}
   * An estimate exceeds it with a probability of at most {@link #delta}.
   */
  public final double epsilon() {
    return Math.E / width();
  }

  /**
   * {@return the highest probability that an estimate is too high by more than {@link #epsilon}
   * times the sum of all counts}
   */
  public final double delta() {
    return Math.exp(-depth());
  }

  abstract CountMinLayout counts();

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("width", width());
    parameters.put("depth", depth());
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof FrequencySpec<?> asked
        && width() >= asked.width()
        && depth() >= asked.depth();
  }
}
