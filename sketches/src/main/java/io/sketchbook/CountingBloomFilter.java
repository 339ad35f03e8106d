package io.sketchbook;

import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.filter.CountingKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Bloom filter from which keys can be removed, at four to five times the size.
 *
 * <p>It counts every add, so a key added twice must be removed twice, and racing adders of a new
 * key may all be told {@code true}. Remove only what was added: removing a false positive makes
 * other keys vanish. {@code remove} returns false, and changes nothing, for a key that is certainly
 * absent. A key added 15 times or more stays for good.
 */
public final class CountingBloomFilter extends MembershipFilter implements RemovableFilter {
  private static final Handle.Update<CountingBloomFilter, Object> REMOVE =
      (kernel, filter, hash, count, source, offset, length) ->
          filter.ownKind(kernel).remove(hash) ? 1 : 0;

  CountingBloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public CountingBloomSpec spec() {
    return (CountingBloomSpec) read(Kinds::specOf);
  }

  @Override
  public boolean removeHash(long hash) {
    return handle.update(0, REMOVE, this, hash, 1, KeyBytes.LONG, 0, 0) != 0;
  }

  @Override
  public int removeAll(KeyBatch batch, boolean[] results) {
    batch.keys.requireResults(results.length);
    return handle.updateAll(
        0,
        (kernel, keys, out) -> ((CountingKernel) kernel).removeAll(keys, out),
        batch.keys,
        results);
  }

  /**
   * Adds the counters of another filter to these, so merging twice counts twice.
   *
   * @throws IllegalArgumentException if the filters differ in capacity, rate or seed
   * @throws SketchFullException if the union would be overfull
   */
  public void merge(CountingBloomFilter other) {
    mergeFrom(other);
  }

  @Override
  CountingKernel ownKind(Kernel kernel) {
    return (CountingKernel) kernel;
  }
}
