package io.sketchbook;

import io.sketchbook.format.internal.FilterLayout;
import java.util.Map;

/**
 * The parameters of a {@link MembershipFilter}, and what they come to.
 *
 * @param <S> the type of that filter
 */
public abstract class FilterSpec<S extends MembershipFilter> extends SketchSpec<S> {
  private static final long serialVersionUID = 1L;

  FilterSpec() {}

  /** Returns the keys that the filter is sized for: in all, at first, or in one window. */
  public final long capacity() {
    return layout().terms().capacity();
  }

  /** Returns the promised rate of false positives. */
  public final double fpp() {
    return layout().terms().fpp();
  }

  /** Says whether the filter takes new keys however often it then errs. */
  public final boolean allowsOverfill() {
    return layout().terms().allowsOverfill();
  }

  /** Returns the size of a new file over its capacity. */
  public final double bitsPerKey() {
    return (double) Byte.SIZE * sizeInBytes() / capacity();
  }

  /** Returns the predicted rate of false positives at capacity, which is at most {@link #fpp}. */
  public abstract double predictedFpp();

  @Override
  abstract FilterLayout layout();

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("capacity", capacity());
    parameters.put("fpp", fpp());
    if (allowsOverfill()) {
      parameters.put("overfill", true);
    }
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof FilterSpec<?> asked
        && capacity() >= asked.capacity()
        && fpp() <= asked.fpp();
  }
}
