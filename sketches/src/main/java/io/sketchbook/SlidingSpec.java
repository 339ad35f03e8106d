package io.sketchbook;

import java.time.Duration;

/**
 * What the specs of sliding sketches have in common. Such a sketch forgets a slice of its window at
 * a time, so an answer covers at least the span that is asked for, and at most one slice more.
 */
public interface SlidingSpec {
  /** {@return the longest span that the sketch can be asked about} */
  Duration window();

  /** {@return the number of slices in the window} Each is rounded up to whole milliseconds. */
  int slices();
}
