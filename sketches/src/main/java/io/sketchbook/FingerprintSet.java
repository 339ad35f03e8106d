package io.sketchbook;

import io.sketchbook.internal.fingerprint.FingerprintKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.time.Instant;

/**
 * A set that needs no sizing. It keeps a 60-bit hash of each key, so it wrongly holds at most one
 * key in 10<sup>9</sup> while it has up to 10<sup>9</sup>, and takes about 15 bytes for each.
 *
 * <p>It grows and shrinks by itself, on background threads, while any process adds, queries and
 * removes. Of all callers that add a new key, exactly one gets {@code true}. Removing a key twice,
 * or one that was never added, is harmless. With a {@linkplain
 * FingerprintSetSpec#of(java.time.Duration) time to live} it forgets keys, and gives their space
 * back.
 *
 * <p>At its maximum size, new keys get a {@link SketchFullException}; on a full disk, an {@link
 * java.io.UncheckedIOException}. Either way the set keeps all its keys.
 */
public final class FingerprintSet extends MembershipFilter implements RemovableFilter {
  FingerprintSet(Handle handle) {
    super(handle);
  }

  /** {@return the parameters of this set, which do not change as it grows} */
  @Override
  public FingerprintSetSpec spec() {
    return (FingerprintSetSpec) read(Kinds::specOf);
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
   * Adds the keys of another set, each with the time that it has left, while others go on using
   * both. Merging twice is harmless.
   *
   * @param other a set of any size and any store
   * @throws IllegalArgumentException if the sets differ in time to live, renewal or seed
   * @throws SketchFullException if the union would exceed this set's maximum size
   */
  public void merge(FingerprintSet other) {
    mergeFrom(other);
  }

  /**
   * Returns when the present tick began, by the store's clock. A tick is an eightieth of the time
   * to live, and no key expires within one. So a copy of the set, in a store whose clock is fixed
   * at this instant, gives the present answers for good.
   *
   * @return that instant; the start of 1970 if keys never expire
   */
  public Instant tickStart() {
    return read(kernel -> ownKind(kernel).tickStart());
  }

  @Override
  FingerprintKernel ownKind(Kernel kernel) {
    return (FingerprintKernel) kernel;
  }
}
