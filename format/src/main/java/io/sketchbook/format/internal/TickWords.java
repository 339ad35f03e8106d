package io.sketchbook.format.internal;

/** The words, in the line after the header, by which a sketch keeps its own time in ticks. */
public final class TickWords {
  public static final int WALL_ZERO_OFFSET = Header.LENGTH;
  public static final int TIMER_ZERO_OFFSET = WALL_ZERO_OFFSET + Long.BYTES;
  public static final int LATEST_TICK_OFFSET = TIMER_ZERO_OFFSET + Long.BYTES;

  /** The wall zero as it was before the clock last went back, or 0. */
  public static final int FORMER_ZERO_OFFSET = LATEST_TICK_OFFSET + 2 * Long.BYTES;

  public static final int END_OFFSET = WALL_ZERO_OFFSET + Geometry.LINE_BYTES;

  public static final long MAX_TICK = 1L << 50;

  private TickWords() {}
}
