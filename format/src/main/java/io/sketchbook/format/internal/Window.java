package io.sketchbook.format.internal;

import java.io.Serializable;

/**
 * The time that a sliding sketch covers, and the equal slices in which it forgets. A slice lasts
 * one tick. The sketch has a ring of them: those of the window, and the one that is being filled.
 */
public record Window(long millis, int slices) implements Serializable {
  public static final int DEFAULT_SLICES = 10;

  public Window {
    Require.inRange("the window in milliseconds", millis, 10, ExpiringLayout.TEN_YEARS_MILLIS);
    Require.inRange("the number of slices", slices, 1, Math.min(millis, 1000));
  }

  static Window read(Fields fields) {
    return new Window(fields.nextLong(), fields.nextInt());
  }

  void write(Fields fields) {
    fields.putLong(millis).putLong(slices);
  }

  public Window withSlices(int slices) {
    return new Window(millis, slices);
  }

  public long tickMillis() {
    return (millis + slices - 1) / slices;
  }

  public int ringSize() {
    return slices + 1;
  }

  /** Returns how many slices before the present one it takes to cover a span. */
  public int slicesFor(long spanMillis) {
    return (int) ((spanMillis + tickMillis() - 1) / tickMillis());
  }
}
