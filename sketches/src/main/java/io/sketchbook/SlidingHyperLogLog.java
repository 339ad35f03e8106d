package io.sketchbook;

import io.sketchbook.internal.distinct.SlidingHyperLogLogKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.time.Duration;

/**
 * Estimates the number of distinct keys in the last hour, or in any other window. Get one from
 * {@link SketchStore#slidingHyperLogLog}.
 *
 * <p>An estimate is the one that a {@link HyperLogLog} would give for the keys of the time that it
 * covers: at least the span that is asked for, and at most {@linkplain SlidingSpec one slice} more.
 * Nothing has to run for keys to be forgotten.
 */
public final class SlidingHyperLogLog extends KeySetSketch {
  SlidingHyperLogLog(Handle handle) {
    super(handle);
  }

  @Override
  public SlidingHyperLogLogSpec spec() {
    return (SlidingHyperLogLogSpec) read(Kinds::specOf);
  }

  /** {@return the estimated number of distinct keys in the window} */
  public long estimate() {
    return bounds().estimate();
  }

  /**
   * Estimates the number of distinct keys in the latest part of the window.
   *
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public long estimate(Duration span) {
    return bounds(span).estimate();
  }

  /** {@return the estimate for the window, and bounds that hold 95% of the time} */
  public Bounds bounds() {
    return read(kernel -> ownKind(kernel).bounds(ownKind(kernel).slices.windowMillis));
  }

  /**
   * Estimates the number of distinct keys in the latest part of the window, with bounds.
   *
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate, and bounds that hold 95% of the time
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public Bounds bounds(Duration span) {
    long millis = Windows.millis(span);
    return read(kernel -> ownKind(kernel).bounds(ownKind(kernel).slices.checked(millis)));
  }

  @Override
  SlidingHyperLogLogKernel ownKind(Kernel kernel) {
    return (SlidingHyperLogLogKernel) kernel;
  }
}
