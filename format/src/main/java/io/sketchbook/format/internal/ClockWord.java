package io.sketchbook.format.internal;

/**
 * What an expiring filter knows of the clocks that wrote its {@link RotationWord}. It lies where
 * the header keeps the last name, and has that word's form: a file gets a last name only when it
 * leaves the store, and then needs this word no more.
 *
 * <pre>
 * bits  0, 8   set
 *       1..7   count of the wipes since this word was first written, modulo 128
 *       9..13  length in bits of the spans by which the ring was last set back; 0 once made up
 *      14..23  the timer that the last writer checked its clock against; 0 for none
 *      24..55  when that timer started, by that clock, in seconds modulo 2^32
 *      56..63  check byte
 * </pre>
 */
public final class ClockWord {
  public static final int OFFSET = Header.LAST_NAME_OFFSET;

  /** The word of a filter that was never set back, and whose writers had no timer. */
  public static final long NONE = 0;

  public static final int MAX_TIMER = (1 << 10) - 1;

  private static final long FORM = 0x101;
  private static final int WIPES_SHIFT = 1;
  private static final int MAX_WIPES = (1 << 7) - 1;
  private static final int SETBACK_SHIFT = 9;
  private static final int MAX_SETBACK_BITS = (1 << 5) - 1;
  private static final int TIMER_SHIFT = 14;
  private static final int ORIGIN_SHIFT = 24;
  private static final long MAX_ORIGIN = (1L << Integer.SIZE) - 1;

  private ClockWord() {}

  public static int wipes(long word) {
    return (int) (word >>> WIPES_SHIFT) & MAX_WIPES;
  }

  /** Counts a wipe, unless the word has yet to be written. */
  public static long wiped(long word) {
    return word == NONE ? NONE : with(word, WIPES_SHIFT, MAX_WIPES, wipes(word) + 1L);
  }

  /** Returns the spans of the last setback, rounded down to a power of two, or 0. */
  public static long setback(long word) {
    return (1L << ((word >>> SETBACK_SHIFT) & MAX_SETBACK_BITS)) >>> 1;
  }

  public static long withSetback(long word, long spans) {
    int bits = Math.min(Long.SIZE - Long.numberOfLeadingZeros(spans), MAX_SETBACK_BITS);
    return with(word, SETBACK_SHIFT, MAX_SETBACK_BITS, bits);
  }

  public static int timer(long word) {
    return (int) (word >>> TIMER_SHIFT) & MAX_TIMER;
  }

  /** Returns by how many milliseconds the timer's origin has moved, to within a second. */
  public static long drift(long word, long originMillis) {
    return 1000L * (int) (seconds(originMillis) - (word >>> ORIGIN_SHIFT));
  }

  public static long withTimer(long word, int timer, long originMillis) {
    long timed = with(word, TIMER_SHIFT, MAX_TIMER, timer);
    return with(timed, ORIGIN_SHIFT, MAX_ORIGIN, seconds(originMillis));
  }

  /** Says whether two words name the same timer and origin. */
  public static boolean isSameTimer(long word, long other) {
    return ((word ^ other) & CheckedWord.VALUE_MASK) >>> TIMER_SHIFT == 0;
  }

  private static long seconds(long millis) {
    return Math.floorDiv(millis, 1000);
  }

  private static long with(long word, int shift, long mask, long value) {
    return CheckedWord.of((word & ~(mask << shift)) | (value & mask) << shift | FORM);
  }
}
