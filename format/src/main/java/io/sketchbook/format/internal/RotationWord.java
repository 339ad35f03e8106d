package io.sketchbook.format.internal;

/**
 * The whole schedule of an expiring filter in one word, so that a rotation is one CAS.
 *
 * <pre>
 * bits  0..3   the table of the current generation
 *       4      the next table, the spare, has yet to be wiped
 *       5..12  history: bit j is set if a generation ended in epoch (current epoch - 1 - j)
 *      13..55  the current epoch: the time by the clock of the word's last writer, in spans
 *      56..63  check byte
 * </pre>
 *
 * A generation lives for a window after the epoch in which it ended. The generations in the history
 * lie in the tables before the current one, newest first. The epoch can be set back, so a word can
 * recur: whoever needs to know that the ring has not turned reads the {@link ClockWord} too.
 */
public final class RotationWord {
  private static final long TABLE = 0xF;
  private static final long SPARE_DIRTY = 1 << 4;
  private static final int HISTORY_SHIFT = 5;
  private static final int EPOCH_SHIFT = HISTORY_SHIFT + ExpiringLayout.MAX_SPANS;

  public static final long MAX_EPOCH = CheckedWord.VALUE_MASK >>> EPOCH_SHIFT;

  private RotationWord() {}

  public static int table(long word) {
    return (int) (word & TABLE);
  }

  public static long epoch(long word) {
    return (word >>> EPOCH_SHIFT) & MAX_EPOCH;
  }

  public static boolean isSpareDirty(long word) {
    return (word & SPARE_DIRTY) != 0;
  }

  public static long withSpareDirty(long word, boolean dirty) {
    return CheckedWord.of(dirty ? word | SPARE_DIRTY : word & ~SPARE_DIRTY);
  }

  /** Returns how many generations, from the current one back, are live in this epoch. */
  public static int liveGenerations(long word, long epoch, int spans) {
    return Long.bitCount(aged(history(word) << 1 | 1, epoch - epoch(word), spans + 1));
  }

  /** Ends the current generation, and starts one in the spare, which must be clean. */
  public static long rotated(long word, long epoch, int spans) {
    long history = aged(history(word) << 1 | 1, epoch - epoch(word) - 1, spans);
    return of(epoch, history, (table(word) + 1) % (spans + 2));
  }

  /** Carries the current generation on into a later epoch, for want of a clean spare. */
  public static long prolonged(long word, long epoch, int spans) {
    return of(epoch, aged(history(word), epoch - epoch(word), spans), table(word));
  }

  /** Gives the current epoch another number. No generation grows older or younger. */
  public static long dated(long word, long epoch) {
    return CheckedWord.of(epoch << EPOCH_SHIFT | (word & ((1L << EPOCH_SHIFT) - 1)));
  }

  /** Makes every table but the spare live, each as young as its place in the ring allows. */
  public static long revived(long word, int spans) {
    return CheckedWord.of(word | ((1L << spans) - 1) << HISTORY_SHIFT);
  }

  /** Says whether two words differ at most in whether the spare has been wiped. */
  public static boolean isSameSchedule(long word, long other) {
    return withSpareDirty(word, false) == withSpareDirty(other, false);
  }

  static boolean fits(long word, int spans) {
    return table(word) < spans + 2 && history(word) >>> spans == 0;
  }

  private static long of(long epoch, long history, int table) {
    return CheckedWord.of(epoch << EPOCH_SHIFT | history << HISTORY_SHIFT | SPARE_DIRTY | table);
  }

  private static long history(long word) {
    return (word >>> HISTORY_SHIFT) & ((1 << ExpiringLayout.MAX_SPANS) - 1);
  }

  private static long aged(long generations, long epochs, int kept) {
    return (generations << Math.max(0, Math.min(epochs, kept))) & ((1L << kept) - 1);
  }
}
