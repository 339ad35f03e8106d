package io.sketchbook;

import io.sketchbook.internal.filter.CountingKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Bloom filter from which keys can be removed, at four to five times the size. Get one from
 * {@link SketchStore#countingBloom}.
 *
 * <p>It counts every add, so a key added twice must be removed twice, and callers that race to add
 * a new key may all get {@code true}. Remove only what was added: removing a false positive makes
 * other keys vanish. A key added 15 times or more stays for good.
 */
public final class CountingBloomFilter extends MembershipFilter implements RemovableFilter {
  CountingBloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public CountingBloomSpec spec() {
    return (CountingBloomSpec) read(Kinds::specOf);
  }

  @Override
  public boolean removeHash(long hash) {
    return takeOut(hash);
  }

  @Override
  public int removeAll(KeyBatch batch, boolean[] results) {
    return takeOutAll(batch, results);
  }

  /**
   * Adds the counters of another filter to this one, so merging twice counts each key twice.
   *
   * @param other a filter of any store, which is not changed
   * @throws IllegalArgumentException if the filters differ in capacity, rate or seed, or are the
   *     same sketch
   * @throws SketchFullException if the union would overfill this filter; nothing is then merged
   * @throws NoSuchSketchException if either sketch was deleted
   * @throws UnsupportedOperationException if this sketch's store is read-only
   */
  public void merge(CountingBloomFilter other) {
    mergeFrom(other);
  }

  @Override
  CountingKernel ownKind(Kernel kernel) {
    return (CountingKernel) kernel;
  }
}
