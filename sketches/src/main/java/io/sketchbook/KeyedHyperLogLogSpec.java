package io.sketchbook;

import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.KeyedHyperLogLogLayout;
import io.sketchbook.internal.distinct.DistinctUnion;
import java.util.Map;

/** The parameters of a {@link KeyedHyperLogLog}. */
public final class KeyedHyperLogLogSpec extends SketchSpec<KeyedHyperLogLog> {
  /** The most bytes that the name of a group can have. */
  public static final int MAX_GROUP_LENGTH = KeyedHyperLogLogLayout.MAX_GROUP_BYTES;

  private static final long serialVersionUID = 1L;

  private final KeyedHyperLogLogLayout layout;

  KeyedHyperLogLogSpec(KeyedHyperLogLogLayout layout) {
    this.layout = layout;
  }

  /**
   * Sets the precision of every large group.
   *
   * @param precision from 3 to 24; two more halve the error, which is 0.59% at 14
   * @return a spec whose large groups have 2<sup>precision</sup> registers of one byte
   * @throws IllegalArgumentException if the precision is out of range
   */
  public static KeyedHyperLogLogSpec of(int precision) {
    return of(0, precision);
  }

  /**
   * Returns a copy of this spec with another seed, so that the errors of its estimates are
   * independent of this one's. Only sketches with equal seeds can be merged, or read as a union.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public KeyedHyperLogLogSpec withSeed(long seed) {
    return of(seed, precision());
  }

  /** {@return the base-2 logarithm of the number of registers in a large group} */
  public int precision() {
    return layout.counter().precision();
  }

  /** {@return the relative standard error of a large group, such as 0.0059 for 0.59%} */
  public double standardError() {
    return DistinctUnion.standardError(precision());
  }

  /**
   * {@return an empty batch that keeps the bytes of its keys, and so can hold the names of groups}
   *
   * @param capacity the most names that the batch can hold
   * @throws IllegalArgumentException if the capacity is not from 1 to {@link KeyBatch#MAX_CAPACITY}
   */
  @Override
  public KeyBatch newBatch(int capacity) {
    return new KeyBatch(capacity, MAX_GROUP_LENGTH);
  }

  @Override
  KeyedHyperLogLogLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("precision", precision());
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof KeyedHyperLogLogSpec asked && precision() >= asked.precision();
  }

  private static KeyedHyperLogLogSpec of(long seed, int precision) {
    return new KeyedHyperLogLogSpec(
        new KeyedHyperLogLogLayout(new HyperLogLogLayout(seed, precision)));
  }
}
