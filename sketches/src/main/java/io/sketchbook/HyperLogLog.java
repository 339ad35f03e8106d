package io.sketchbook;

import io.sketchbook.internal.distinct.DistinctUnion;
import io.sketchbook.internal.distinct.HyperLogLogKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * Estimates the number of distinct keys, in a few kilobytes. Get one from {@link
 * SketchStore#hyperLogLog(String)}.
 *
 * <p>Adds from any number of processes, in any order, give the same result. Like Redis's {@code
 * PFADD}, {@code add} returns whether the sketch changed, which most new keys do not cause.
 */
public final class HyperLogLog extends KeySetSketch {
  HyperLogLog(Handle handle) {
    super(handle);
  }

  @Override
  public HyperLogLogSpec spec() {
    return (HyperLogLogSpec) read(Kinds::specOf);
  }

  /**
   * {@return the estimated number of distinct keys added} It may be too high or too low, typically
   * by {@link HyperLogLogSpec#standardError}.
   */
  public long estimate() {
    return bounds().estimate();
  }

  /**
   * {@return the estimated number of distinct keys, and a range that holds the true number 95 times
   * in 100}
   */
  public Bounds bounds() {
    return read(kernel -> new DistinctUnion().add(ownKind(kernel)).bounds());
  }

  /**
   * Adds the keys of another HyperLogLog to this one. Merging twice is harmless.
   *
   * @param other a sketch of any store, which is not changed
   * @throws IllegalArgumentException if the other has a lower precision or another seed
   * @throws NoSuchSketchException if either sketch was deleted
   * @throws UnsupportedOperationException if this sketch's store is read-only
   */
  public void merge(HyperLogLog other) {
    mergeFrom(other);
  }

  @Override
  HyperLogLogKernel ownKind(Kernel kernel) {
    return (HyperLogLogKernel) kernel;
  }
}
