package io.sketchbook;

import io.sketchbook.format.internal.FilterLayout;
import java.util.Map;

/**
 * The parameters of a {@link MembershipFilter}, and the size and accuracy that follow from them.
 *
 * @param <S> the type of that filter
 */
public abstract class FilterSpec<S extends MembershipFilter> extends SketchSpec<S> {
  private static final long serialVersionUID = 1L;

  FilterSpec() {}

  /**
   * {@return the number of distinct keys that the filter is sized for} For a scalable filter, that
   * is before it first grows; for an expiring one, in any one window.
   */
  public final long capacity() {
    return layout().terms().capacity();
  }

  /**
   * {@return the false-positive rate that the filter keeps up to its capacity} A scalable filter
   * keeps it at every size.
   */
  public final double fpp() {
    return layout().terms().fpp();
  }

  /**
   * {@return true if an overfull filter goes on taking new keys, and false if it throws {@link
   * SketchFullException}}
   */
  public final boolean allowsOverfill() {
    return layout().terms().allowsOverfill();
  }

  /** {@return the size of a new file in bits, divided by the capacity} */
  public final double bitsPerKey() {
    return (double) Byte.SIZE * sizeInBytes() / capacity();
  }

  /** {@return the predicted false-positive rate at capacity, which is at most {@link #fpp}} */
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
