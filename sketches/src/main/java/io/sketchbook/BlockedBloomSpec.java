package io.sketchbook;

import io.sketchbook.internal.filter.FilterMath;

/**
 * The parameters of a filter that is made of blocked Bloom filters, in which a key's cells share a
 * few cache lines.
 *
 * @param <S> the type of that filter
 */
public abstract class BlockedBloomSpec<S extends MembershipFilter> extends FilterSpec<S> {
  private static final long serialVersionUID = 1L;

  BlockedBloomSpec() {}

  /** Returns the cells that an add sets, the k of a classical filter. */
  public final int probesPerKey() {
    return layout().geometry().probesPerKey();
  }

  /** Returns the cache lines that those cells lie in. */
  public final int linesPerKey() {
    return layout().geometry().partitions();
  }

  /** Returns the keys at which the filter counts as overfull or, if it can, first grows. */
  public final long keyLimit() {
    return layout().geometry().keyLimit();
  }

  /** Returns m, the bits of a classical Bloom filter with this capacity and rate. */
  public final long classicalBits() {
    return (long) Math.ceil(capacity() * FilterMath.classicalBitsPerKey(fpp()));
  }

  /** Returns k, the probes of a classical Bloom filter with this rate. */
  public final int classicalProbes() {
    return (int) Math.max(1, Math.round(FilterMath.classicalProbes(fpp())));
  }
}
