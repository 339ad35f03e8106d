package io.sketchbook.format;

/** Range checks whose errors show the value and the range. They serve specs and headers alike. */
public final class Require {
  private Require() {}

  public static long inRange(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          name + " is " + value + ", but must be from " + min + " to " + max);
    }
    return value;
  }

  public static double fraction(String name, double value) {
    if (!(value > 0 && value < 1)) {
      throw new IllegalArgumentException(
          name + " is " + value + ", but must be above 0 and below 1");
    }
    return value;
  }
}
