package io.sketchbook.format.internal;

/**
 * A Count-Min sketch whose every counter has a word for each slice of a window, side by side. A
 * word has a count, below the low bits of the tick that it belongs to. After that ring of words
 * comes one with their sum, from which an add makes its estimate.
 *
 * <pre>
 * | header | tick words | depth rows of width counters, each a ring of words and a sum word |
 * </pre>
 */
public record SlidingCountMinLayout(CountMinLayout plain, Window window) implements SlidingLayout {
  public SlidingCountMinLayout {
    if (plain.conservative()) {
      throw new IllegalArgumentException("a sliding count-min cannot update conservatively");
    }
    long maxWidth = MAX_BYTES / Long.BYTES / plain.depth() / wordsPerCounter(window);
    Require.inRange("width", plain.width(), 1, maxWidth);
  }

  static SlidingCountMinLayout read(Fields fields) {
    return new SlidingCountMinLayout(CountMinLayout.read(fields), Window.read(fields));
  }

  @Override
  public Kind kind() {
    return Kind.SLIDING_COUNT_MIN;
  }

  /**
   * Returns the bits of a word that hold its count: enough for 8 billion a second in slices of up
   * to half an hour. The others tell apart the ticks of 34 years at least.
   */
  public int countBits() {
    return Math.min(44, 24 + 63 - Long.numberOfLeadingZeros(window.tickMillis()));
  }

  public static int wordsPerCounter(Window window) {
    return window.ringSize() + 1;
  }

  @Override
  public long byteSize() {
    return TickWords.END_OFFSET
        + plain.width() * plain.depth() * wordsPerCounter(window) * Long.BYTES;
  }
}
