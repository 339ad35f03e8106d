package io.sketchbook.format.internal;

/**
 * A Count-Min sketch. The totals hold, in stripes, what the first row does not tell of the sum of
 * all counts: everything under conservative update, and otherwise what such sketches merged in.
 *
 * <pre>
 * | header | 512 totals | depth rows of width counters of 64 bits |
 * </pre>
 */
public record CountMinLayout(long seed, long width, int depth, boolean conservative)
    implements Layout {
  public static final int TOTALS = 512;
  public static final long TOTALS_OFFSET = Header.LENGTH;
  public static final long ROWS_OFFSET = TOTALS_OFFSET + TOTALS * Long.BYTES;

  public CountMinLayout {
    Require.inRange("depth", depth, 1, 64);
    Require.inRange("width", width, 1, MAX_BYTES / Long.BYTES / depth);
  }

  static CountMinLayout read(Fields fields) {
    return new CountMinLayout(
        fields.nextLong(), fields.nextLong(), fields.nextInt(), fields.nextBoolean());
  }

  @Override
  public void write(Fields fields) {
    fields.putLong(seed).putLong(width).putLong(depth).putBoolean(conservative);
  }

  @Override
  public Kind kind() {
    return Kind.COUNT_MIN;
  }

  @Override
  public long byteSize() {
    return ROWS_OFFSET + width * depth * Long.BYTES;
  }
}
