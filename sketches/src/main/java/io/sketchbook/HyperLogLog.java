package io.sketchbook;

import io.sketchbook.internal.distinct.DistinctUnion;
import io.sketchbook.internal.distinct.HyperLogLogKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * Counts distinct keys in a few kilobytes. Adds from any number of processes, in any order, give
 * the same registers. {@code add} says whether a register changed, which most new keys do not.
 */
public final class HyperLogLog extends KeySetSketch {
  HyperLogLog(Handle handle) {
    super(handle);
  }

  @Override
  public HyperLogLogSpec spec() {
    return (HyperLogLogSpec) read(Kinds::specOf);
  }

  /** Estimates the number of distinct keys. */
  public long estimate() {
    return bounds().estimate();
  }

  /** Returns the estimate, and a range that holds the true number 95 times in 100. */
  public Bounds bounds() {
    return read(kernel -> new DistinctUnion().add(ownKind(kernel)).bounds());
  }

  /**
   * Adds the keys of another sketch of this precision or a higher one. Merging twice is harmless.
   *
   * @throws IllegalArgumentException if it has a lower precision or another seed
   */
  public void merge(HyperLogLog other) {
    mergeFrom(other);
  }

  @Override
  HyperLogLogKernel ownKind(Kernel kernel) {
    return (HyperLogLogKernel) kernel;
  }
}
