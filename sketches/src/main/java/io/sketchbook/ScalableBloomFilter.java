package io.sketchbook;

import io.sketchbook.internal.filter.ScalableKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Bloom filter that grows inside its file, and keeps its false-positive rate as keys arrive. Get
 * one from {@link SketchStore#scalableBloom}.
 *
 * <p>While it grows, adds of new keys may wait; queries never do. An add that needs it to grow
 * throws {@link SketchFullException} at its maximum size, and {@link java.io.UncheckedIOException}
 * on a full disk.
 */
public final class ScalableBloomFilter extends MembershipFilter {
  ScalableBloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public ScalableBloomSpec spec() {
    return (ScalableBloomSpec) read(Kinds::specOf);
  }

  /**
   * {@return the number of fixed-size filters that this one consists of} It starts at 1, and rises
   * by one with each growth. A query for an absent key reads every stage.
   */
  public int stages() {
    return read(kernel -> ownKind(kernel).stageCount());
  }

  @Override
  ScalableKernel ownKind(Kernel kernel) {
    return (ScalableKernel) kernel;
  }
}
