package io.sketchbook;

import io.sketchbook.format.internal.Limits;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.MembershipKernel;
import io.sketchbook.internal.kernel.Removals;
import io.sketchbook.internal.store.Handle;
import java.util.function.UnaryOperator;

/**
 * A fingerprint set or a Bloom filter: a set that has false positives at a stated rate, and no
 * false negatives.
 *
 * <p>Once {@code add} has returned, every thread of every process finds the key. Of all callers
 * that add one key, at most one gets {@code true}, except in a counting filter; none does if the
 * key was a false positive. That caller may still die before it acts. Where work must not be lost,
 * query, act, and add the key only once the act is durable. For example, add after the transaction
 * has committed or the broker has acknowledged the send.
 *
 * <p>A filter of fixed size refuses new keys with {@link SketchFullException} once its false
 * positives reach ten times its rate (or halfway to 1, if that is less), unless it allows overfill.
 * An expiring filter refuses once its current generation has used up its share of that error, and a
 * scalable one or a fingerprint set at its maximum size. A batch is refused whole.
 */
public abstract class MembershipFilter extends KeySetSketch implements ReadableFilter {
  private static final Handle.Update<MembershipFilter, Object> REMOVE =
      (kernel, filter, hash, count, source, offset, length) ->
          ((Removals) kernel).remove(hash) ? 1 : 0;

  MembershipFilter(Handle handle) {
    super(handle);
  }

  @Override
  public abstract FilterSpec<?> spec();

  @Override
  public final boolean mightContainHash(long hash) {
    return handle.query(
            (kernel, filter, key) -> filter.ownKind(kernel).contains(key) ? 1 : 0, this, hash)
        != 0;
  }

  @Override
  public final int mightContainAll(KeyBatch batch, boolean[] results) {
    batch.keys.begin(results.length);
    return handle.queryAll(
        (kernel, keys, out) -> ((MembershipKernel) kernel).containsAll(keys, out),
        batch.keys,
        results);
  }

  /**
   * {@return an estimate of the number of distinct keys in the filter} This reads the whole filter;
   * {@link #health} is the cheap call for a gauge.
   */
  public final long approximateCount() {
    return load().approximateCount();
  }

  /**
   * {@return the probability that the filter now reports a key that was never added} This reads the
   * whole filter; {@link #health} estimates it from a sample.
   */
  public final double expectedFpp() {
    return load().expectedFpp();
  }

  /**
   * {@return the filter's estimated number of keys, false-positive rate, fill and remaining room}
   * This reads the whole filter; {@link #health} is the cheap call for a gauge.
   */
  public final FilterLoad load() {
    return read(kernel -> ownKind(kernel).load());
  }

  /**
   * Sets the length that the file of a scalable filter or a fingerprint set never exceeds. The
   * filter keeps its keys, and the change holds for every process and is on the disk when this
   * returns.
   *
   * @param bytes at least the present length; {@link Long#MAX_VALUE} for no limit
   * @throws IllegalArgumentException if the file is longer already, or a limit is set on a filter
   *     that does not grow
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the change cannot be written to the disk
   */
  public final void setMaxSize(long bytes) {
    changeLimits(limits -> new Limits(limits.allowsOverfill(), bytes));
  }

  /**
   * Sets whether a filter of fixed size goes on taking new keys, however high its false-positive
   * rate gets. The filter keeps its keys, and the change holds for every process and is on the disk
   * when this returns.
   *
   * @param allowed false to refuse new keys with {@link SketchFullException} once it is overfull
   * @throws IllegalArgumentException if overfill is to be allowed in a filter that grows
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the change cannot be written to the disk
   */
  public final void setAllowsOverfill(boolean allowed) {
    changeLimits(limits -> new Limits(allowed, limits.maxBytes()));
  }

  @Override
  abstract MembershipKernel ownKind(Kernel kernel);

  /** Does {@link RemovableFilter#removeHash} for a kind whose kernel has {@link Removals}. */
  final boolean takeOut(long hash) {
    return handle.update(0, REMOVE, this, hash, 1, KeyBytes.LONG, 0, 0) != 0;
  }

  final int takeOutAll(KeyBatch batch, boolean[] results) {
    batch.keys.begin(results.length);
    return handle.updateAll(
        0, (kernel, keys, out) -> ((Removals) kernel).removeAll(keys, out), batch.keys, results);
  }

  private void changeLimits(UnaryOperator<Limits> change) {
    handle.change(kernel -> ownKind(kernel).changeLimits(change));
    sync();
  }
}
