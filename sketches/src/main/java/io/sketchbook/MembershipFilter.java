package io.sketchbook;

import io.sketchbook.format.internal.Limits;
import io.sketchbook.internal.filter.FilterKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.util.function.UnaryOperator;

/**
 * A set that may wrongly hold a key, at a stated rate, but never wrongly lacks one.
 *
 * <p>Once {@code add} has returned, every thread of every process finds the key. Of all who add one
 * key, at most one is told {@code true}; nobody is if the key was a false positive. That caller may
 * still die before it acts. Where a key must not be lost, query, act, and then add.
 *
 * <p>A filter so overfull that it errs at ten times its rate (or halfway to 1, if that is less)
 * refuses new keys with {@link SketchFullException}. It refuses a batch whole. An expiring filter
 * refuses once its current generation has used up its share of that error.
 */
public abstract class MembershipFilter extends KeySetSketch implements ReadableFilter {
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
    batch.keys.requireResults(results.length);
    return handle.queryAll(
        (kernel, keys, out) -> ((FilterKernel) kernel).containsAll(keys, out), batch.keys, results);
  }

  /** Estimates the number of distinct keys, by reading all the cells. */
  public final long approximateCount() {
    return load().approximateCount();
  }

  /** Estimates the present rate of false positives, by reading all the cells. */
  public final double expectedFpp() {
    return load().expectedFpp();
  }

  /** Returns both of those and more, from one reading. */
  public final FilterLoad load() {
    return read(kernel -> ownKind(kernel).load());
  }

  /**
   * Sets the length that the file of a growing filter never exceeds. The filter keeps its keys, and
   * the change holds for every process and is on the disk when this returns.
   *
   * @param bytes at least the present length; {@link Long#MAX_VALUE} for no limit
   * @throws IllegalArgumentException if the file is longer already, or the filter does not grow
   */
  public final void setMaxSize(long bytes) {
    changeLimits(limits -> new Limits(limits.allowsOverfill(), bytes));
  }

  /**
   * Sets whether a filter of fixed size takes new keys however often it then errs. The filter keeps
   * its keys, and the change holds for every process and is on the disk when this returns.
   *
   * @param allowed false to refuse new keys with {@link SketchFullException} once it is overfull
   * @throws IllegalArgumentException if overfill is to be allowed in a filter that grows
   */
  public final void setAllowsOverfill(boolean allowed) {
    changeLimits(limits -> new Limits(allowed, limits.maxBytes()));
  }

  @Override
  abstract FilterKernel ownKind(Kernel kernel);

  private void changeLimits(UnaryOperator<Limits> change) {
    handle.change(kernel -> ownKind(kernel).changeLimits(change));
    sync();
  }
}
