package io.sketchbook;

import io.sketchbook.format.internal.BlockedBloomLayout;
import io.sketchbook.internal.filter.FilterMath;

/**
 * The parameters of a filter that is made of blocked Bloom filters, in which a key's bits or
 * counters share a few cache lines.
 *
 * @param <S> the type of that filter
 */
public abstract class BlockedBloomSpec<S extends MembershipFilter> extends FilterSpec<S> {
  private static final long serialVersionUID = 1L;

  BlockedBloomSpec() {}

  /**
   * {@return the number of bits or counters that an add sets, which is the k of a classical Bloom
   * filter}
   */
  public final int probesPerKey() {
    return layout().geometry().probesPerKey();
  }

  /**
   * {@return the number of cache lines that a key's bits or counters lie in} Scalable and expiring
   * filters read more, since they have several stages or generations.
   */
  public final int linesPerKey() {
    return layout().geometry().partitions();
  }

  /**
   * {@return the number of distinct keys at which the filter is overfull} For a scalable filter,
   * that is when it first grows; for an expiring one, the limit of one generation.
   */
  public final long keyLimit() {
    return layout().geometry().keyLimit();
  }

  /** {@return m, the number of bits in a classical Bloom filter with this capacity and rate} */
  public final long classicalBits() {
    return (long) Math.ceil(capacity() * FilterMath.classicalBitsPerKey(fpp()));
  }

  /** {@return k, the number of hash functions of a classical Bloom filter with this rate} */
  public final int classicalProbes() {
    return (int) Math.max(1, Math.round(FilterMath.classicalProbes(fpp())));
  }

  @Override
  abstract BlockedBloomLayout layout();
}
