package io.sketchbook;

import io.sketchbook.internal.filter.BloomKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/** A Bloom filter of fixed size. At 1% it takes 10.2 bits and one cache line for each key. */
public final class BloomFilter extends MembershipFilter {
  BloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public BloomSpec spec() {
    return (BloomSpec) read(Kinds::specOf);
  }

  /**
   * Adds the keys of another filter, while others go on using both. Merging twice is harmless.
   *
   * @throws IllegalArgumentException if the filters differ in capacity, rate or seed
   * @throws SketchFullException if the union would be overfull
   */
  public void merge(BloomFilter other) {
    mergeFrom(other);
  }

  @Override
  BloomKernel ownKind(Kernel kernel) {
    return (BloomKernel) kernel;
  }
}
