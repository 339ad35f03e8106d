package io.sketchbook;

import java.time.Duration;

/**
 * What the specs of sliding sketches have in common. Such a sketch forgets a slice of its window at
 * a time, so an answer covers at least the span that is asked for, and at most one slice more.
 */
public sealed interface SlidingSpec
    permits SlidingCountMinSpec, SlidingHyperLogLogSpec, SlidingTopKSpec {
  /** {@return the longest span that the sketch can be asked about} */
  default Duration window() {
    return Duration.ofMillis(Windows.of(this).millis());
  }

  /** {@return the number of slices in the window} Each is rounded up to whole milliseconds. */
  default int slices() {
    return Windows.of(this).slices();
  }

  /**
   * Returns a copy of this spec that forgets in other steps. The file's size, and the time of most
   * queries, grow with the number of slices.
   *
   * @param slices from 1 to 1,000, and no more than the window has milliseconds; the default is 10
   * @return the new spec
   * @throws IllegalArgumentException if the number is out of range
   */
  SlidingSpec withSlices(int slices);

  /** {@return the spec of a plain sketch that errs as this one does on the keys of a window} */
  SketchSpec<?> plain();
}
