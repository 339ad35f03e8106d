package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import java.util.Map;

/**
 * The parameters of a {@link FrequencySketch}. An estimate exceeds the true count by more than
 * {@link #epsilon} times the total with a chance of at most {@link #delta}.
 *
 * @param <S> the type of that sketch
 */
public abstract class FrequencySpec<S extends FrequencySketch> extends SketchSpec<S> {
  private static final long serialVersionUID = 1L;

  FrequencySpec() {}

  /** Returns the counters in a row. */
  public final long width() {
    return counts().width();
  }

  /** Returns the rows, and so the counters that a key touches. */
  public final int depth() {
    return counts().depth();
  }

  /** Returns the error, as a share of the total. */
  public final double epsilon() {
    return Math.E / width();
  }

  /** Returns the chance that an estimate errs by more. */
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
