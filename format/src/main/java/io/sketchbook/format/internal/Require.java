package io.sketchbook.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  /** Returns the UTF-8 of a text that is not empty, and that those bytes stand for alone. */
  public static byte[] utf8(String name, String text, int maxBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    inRange("the length of " + name + " in UTF-8 bytes", bytes.length, 1, maxBytes);
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new IllegalArgumentException(name + ", '" + text + "', has an unpaired surrogate");
    }
    return bytes;
  }
}
