package io.sketchbook.format.internal;

/**
 * The whole schedule of an expiring filter in one word, so that a rotation is one CAS.
 *
 * <pre>
 * bits  0..3   the table of the current generation
 *       4      the next table, the spare, has yet to be wiped
 *       5..12  history: bit j is set if a generation ended in span (current span - 1 - j)
 *      13..55  the number of the current span, by the clock of the word's last writer
 *      56..63  check byte
 * </pre>
 *
 * A generation lives for a window after the span in which it ended. The generations in the history
 * lie in the tables before the current one, newest first. The span can be set back, so a word can
 * recur: whoever needs to know that the ring has not turned reads the {@link ClockWord} too.
 */
public final class RotationWord {
  private static final long TABLE = 0xF;
  private static final long SPARE_DIRTY = 1 << 4;
  private static final int HISTORY_SHIFT = 5;
  private static final int SPAN_SHIFT = HISTORY_SHIFT + ExpiringLayout.MAX_GENERATIONS;

  public static final long MAX_SPAN = CheckedWord.VALUE_MASK >>> SPAN_SHIFT;

  private RotationWord() {}

  public static int table(long word) {
    return (int) (word & TABLE);
  }

  public static long span(long word) {
    return (word >>> SPAN_SHIFT) & MAX_SPAN;
  }

  public static boolean isSpareDirty(long word) {
    return (word & SPARE_DIRTY) != 0;
  }

  public static long withSpareDirty(long word, boolean dirty) {
    return CheckedWord.of(dirty ? word | SPARE_DIRTY : word & ~SPARE_DIRTY);
  }

  /** Returns how many generations, from the current one back, are live in this span. */
  public static int liveGenerations(long word, long span, int generations) {
    return Long.bitCount(aged(history(word) << 1 | 1, span - span(word), generations + 1));
  }

  /** Ends the current generation, and starts one in the spare, which must be clean. */
  public static long rotated(long word, long span, int generations) {
    long history = aged(history(word) << 1 | 1, span - span(word) - 1, generations);
    return of(span, history, (table(word) + 1) % (generations + 2));
  }

  /** Carries the current generation on into a later span, for want of a clean spare. */
  public static long prolonged(long word, long span, int generations) {
    return of(span, aged(history(word), span - span(word), generations), table(word));
  }

  /** Gives the current span another number. No generation grows older or younger. */
  public static long dated(long word, long span) {
    return CheckedWord.of(span << SPAN_SHIFT | (word & ((1L << SPAN_SHIFT) - 1)));
  }

  /** Makes every table but the spare live, each as young as its place in the ring allows. */
  public static long revived(long word, int generations) {
    return CheckedWord.of(word | ((1L << generations) - 1) << HISTORY_SHIFT);
  }

  /** Says whether two words differ at most in whether the spare has been wiped. */
  public static boolean isSameSchedule(long word, long other) {
    return withSpareDirty(word, false) == withSpareDirty(other, false);
  }

  static boolean fits(long word, int generations) {
    return table(word) < generations + 2 && history(word) >>> generations == 0;
  }

  private static long of(long span, long history, int table) {
    return CheckedWord.of(span << SPAN_SHIFT | history << HISTORY_SHIFT | SPARE_DIRTY | table);
  }

  private static long history(long word) {
    return (word >>> HISTORY_SHIFT) & ((1 << ExpiringLayout.MAX_GENERATIONS) - 1);
  }

  private static long aged(long bits, long spans, int kept) {
    return (bits << Math.max(0, Math.min(spans, kept))) & ((1L << kept) - 1);
  }
}
