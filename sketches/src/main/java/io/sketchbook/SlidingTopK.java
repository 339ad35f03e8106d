package io.sketchbook;

import io.sketchbook.internal.frequency.SlidingTopKKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.time.Duration;
import java.util.List;

/**
 * Finds the keys that are most frequent now, and estimates the latest count of any key. Get one
 * from {@link SketchStore#slidingTopK}. A key longer than {@link TopKSpec#maxKeyLength} is refused
 * with an {@link IllegalArgumentException}, and not counted.
 *
 * <p>A key can be listed if, when it was added, it was among about 8 k leaders of its slice or of
 * the window. So keys that were heavy earlier do not keep a rising one out.
 */
public final class SlidingTopK extends SlidingFrequencySketch {
  SlidingTopK(Handle handle) {
    super(handle);
  }

  @Override
  public SlidingTopKSpec spec() {
    return (SlidingTopKSpec) read(Kinds::specOf);
  }

  /** {@return up to k keys with the highest counts in the window, highest first} */
  public List<TopK.Entry> top() {
    return read(
        kernel -> ownKind(kernel).top(ownKind(kernel).slices.windowMillis, TopK.Entry::new));
  }

  /**
   * Ranks the keys of the latest part of the window.
   *
   * @param span how far to look back, which is rounded up by at most one slice
   * @return up to k keys with the highest counts in that span, highest first
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public List<TopK.Entry> top(Duration span) {
    return read(kernel -> ownKind(kernel).top(millisOf(span, kernel), TopK.Entry::new));
  }

  @Override
  SlidingTopKKernel ownKind(Kernel kernel) {
    return (SlidingTopKKernel) kernel;
  }
}
