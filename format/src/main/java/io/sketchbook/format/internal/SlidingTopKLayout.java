package io.sketchbook.format.internal;

import org.agrona.BitUtil;

/**
 * A sliding Count-Min sketch, and for each slice of the ring two tables of candidates, each laid
 * out as in a {@link TopKLayout}. A bucket's tick word says for which tick both were last emptied.
 *
 * <pre>
 * | sliding Count-Min | for each slice, a tick word for each bucket | padding to 64 | tables |
 * </pre>
 */
public record SlidingTopKLayout(TopKLayout plain, Window window) implements SlidingLayout {
  public SlidingTopKLayout {
    long countBytes = new SlidingCountMinLayout(plain.counts(), window).byteSize();
    long candidatesBytes = 2L * window.ringSize() * plain.candidatesBytes();
    Require.inRange("the size in bytes", countBytes + candidatesBytes, 1, MAX_BYTES);
  }

  static SlidingTopKLayout read(Fields fields) {
    return new SlidingTopKLayout(TopKLayout.read(fields), Window.read(fields));
  }

  @Override
  public Kind kind() {
    return Kind.SLIDING_TOP_K;
  }

  public SlidingCountMinLayout counts() {
    return new SlidingCountMinLayout(plain.counts(), window);
  }

  /** Returns where a table begins. Slice s of the ring has the tables 2s and 2s + 1. */
  public long tableOffset(int table) {
    long tickBytes = (long) window.ringSize() * plain.buckets() * Long.BYTES;
    return BitUtil.align(counts().byteSize() + tickBytes, Geometry.LINE_BYTES)
        + table * plain.candidatesBytes();
  }

  @Override
  public long byteSize() {
    return tableOffset(2 * window.ringSize());
  }
}
