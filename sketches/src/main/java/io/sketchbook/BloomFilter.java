package io.sketchbook;

import io.sketchbook.internal.filter.BloomKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Bloom filter of fixed size, from {@link SketchStore#bloom}. At a false-positive rate of 1% it
 * takes 10.2 bits for each key, and a call touches one cache line.
 */
public final class BloomFilter extends MembershipFilter {
  BloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public BloomSpec spec() {
    return (BloomSpec) read(Kinds::specOf);
  }

  /**
   * Adds the keys of another filter to this one, while others go on using both. Merging twice is
   * harmless.
   *
   * @param other a filter of any store, which is not changed
   * @throws IllegalArgumentException if the filters differ in capacity, rate, shape or seed
   * @throws SketchFullException if the union would overfill this filter; nothing is then merged
   * @throws NoSuchSketchException if either sketch was deleted
   * @throws UnsupportedOperationException if this sketch's store is read-only
   */
  public void merge(BloomFilter other) {
    mergeFrom(other);
  }

  @Override
  BloomKernel ownKind(Kernel kernel) {
    return (BloomKernel) kernel;
  }
}
