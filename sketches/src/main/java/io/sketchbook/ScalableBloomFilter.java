package io.sketchbook;

import io.sketchbook.internal.filter.ScalableKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Bloom filter that grows inside its file, and keeps its rate however many keys come.
 *
 * <p>While it grows, adders of new keys may wait; queries never do. At its maximum size, new keys
 * get a {@link SketchFullException}; on a full disk, an {@link java.io.UncheckedIOException}.
 */
public final class ScalableBloomFilter extends MembershipFilter {
  ScalableBloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public ScalableBloomSpec spec() {
    return (ScalableBloomSpec) read(Kinds::specOf);
  }

  /** Returns the number of stages, which is one until the filter first grows. */
  public int stages() {
    return read(kernel -> ownKind(kernel).stageCount());
  }

  @Override
  ScalableKernel ownKind(Kernel kernel) {
    return (ScalableKernel) kernel;
  }
}
