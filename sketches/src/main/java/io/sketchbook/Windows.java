package io.sketchbook;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sketchbook.format.internal.SlidingLayout;
import io.sketchbook.format.internal.Window;
import java.time.Duration;
import java.util.Map;

/** Turns the durations of the API into the windows and spans of sliding sketches, and back. */
final class Windows {
  private Windows() {}

  static Window of(Duration window) {
    return new Window(millis(requireNonNull(window, "window")), Window.DEFAULT_SLICES);
  }

  static Window of(SlidingSpec spec) {
    return ((SlidingLayout) ((SketchSpec<?>) spec).layout()).window();
  }

  /** Rounds up, so that an answer never covers less than was asked for. */
  static long millis(Duration span) {
    long millis = MILLISECONDS.convert(requireNonNull(span, "span"));
    boolean hasRest = !span.isNegative() && span.toNanosPart() % 1_000_000 != 0;
    return hasRest && millis < Long.MAX_VALUE ? millis + 1 : millis;
  }

  static void describe(SlidingSpec spec, Map<String, Object> parameters) {
    parameters.put("window", spec.window());
    parameters.put("slices", spec.slices());
  }

  /** A longer window would change the answers, and more slices only make them more exact. */
  static boolean meets(SlidingSpec stored, SketchSpec<?> request) {
    return request instanceof SlidingSpec asked
        && stored.plain().meets(asked.plain())
        && stored.window().equals(asked.window())
        && stored.slices() >= asked.slices();
  }
}
