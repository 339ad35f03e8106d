package io.sketchbook.format.internal;

/**
 * The one read-mostly word that tells a handle, with a single load, that something has happened.
 *
 * <pre>
 * bits  0..2   the forms of key that were added
 *       3      crowded
 *       4      lost adds
 *       5..7   the forms of the names of groups, in a sketch with a heap
 *       8..9   announcement
 *      16..23  stages added by growth
 *      24..39  notices, modulo 2^16: each tells handles to check the file's name and writer mark
 *      40..51  power losses, modulo 2^12, in a sketch with a heap
 *      56..63  check byte
 * </pre>
 */
public final class StateWord {
  public static final int BYTE_KEYS = 1;
  public static final int LONG_KEYS = 1 << 1;
  public static final int HASHED_KEYS = 1 << 2;
  public static final int KEY_FORMS = BYTE_KEYS | LONG_KEYS | HASHED_KEYS;

  private static final int GROUP_FORMS_SHIFT = 5;
  private static final int GROUP_FORMS = KEY_FORMS << GROUP_FORMS_SHIFT;

  /** The flags that say what was added, and so pass into a merge. */
  public static final int FORMS = KEY_FORMS | GROUP_FORMS;

  /** A hint to measure the load of a filter before admitting a new key. */
  public static final int CROWDED = 1 << 3;

  /** A write-back failed, or the machine went down while the file was open for writing. */
  public static final int LOST_ADDS = 1 << 4;

  /** Nothing is about to happen to the file's name. */
  public static final int SETTLED = 0;

  public static final int DELETING = 1 << 8;
  public static final int REPLACING = 2 << 8;
  public static final int MOVING = 3 << 8;

  private static final long ANNOUNCEMENT = 3 << 8;
  private static final int GROWTHS_SHIFT = 16;
  public static final int MAX_GROWTHS = 0xFF;
  private static final long GROWTHS = (long) MAX_GROWTHS << GROWTHS_SHIFT;
  private static final int NOTICES_SHIFT = 24;
  private static final long NOTICES = 0xFFFFL << NOTICES_SHIFT;
  private static final int POWER_LOSSES_SHIFT = 40;
  private static final long POWER_LOSSES = 0xFFFL << POWER_LOSSES_SHIFT;
  private static final long OF_A_HEAP = GROUP_FORMS | POWER_LOSSES;
  private static final long FLAGS = KEY_FORMS | CROWDED | LOST_ADDS;

  private StateWord() {}

  public static boolean has(long state, int flags) {
    return (state & flags) == flags;
  }

  public static long with(long state, int flags) {
    return CheckedWord.of(state | flags);
  }

  public static long without(long state, int flags) {
    return CheckedWord.of(state & ~(long) flags);
  }

  public static int announcement(long state) {
    return (int) (state & ANNOUNCEMENT);
  }

  /** Ending a move gives notice, so that a handle which slept through the move can tell. */
  public static long announce(long state, int announcement) {
    long noticed = announcement(state) == MOVING ? withNotice(state) : state;
    return CheckedWord.of((noticed & ~ANNOUNCEMENT) | announcement);
  }

  public static long withNotice(long state) {
    return CheckedWord.of((state & ~NOTICES) | ((state + (1L << NOTICES_SHIFT)) & NOTICES));
  }

  public static int notices(long state) {
    return (int) ((state & NOTICES) >>> NOTICES_SHIFT);
  }

  public static int growths(long state) {
    return (int) ((state & GROWTHS) >>> GROWTHS_SHIFT);
  }

  public static long grown(long state) {
    return without(state + (1L << GROWTHS_SHIFT), CROWDED);
  }

  /** Returns the flags for groups whose names have these forms of key. */
  public static int groupForms(int keyForms) {
    return keyForms << GROUP_FORMS_SHIFT;
  }

  public static int powerLosses(long state) {
    return (int) ((state & POWER_LOSSES) >>> POWER_LOSSES_SHIFT);
  }

  /**
   * Returns the state of a file that may have lost pages, with its machine or by a failed write.
   */
  public static long afterPowerLoss(long state, Layout layout) {
    long count = layout.hasHeap() ? (state + (1L << POWER_LOSSES_SHIFT)) & POWER_LOSSES : 0;
    return with((state & ~POWER_LOSSES) | count, LOST_ADDS);
  }

  /** Returns the state of a copy, to whose name nothing has happened yet. */
  public static long ofCopy(long state) {
    return CheckedWord.of(state & (FLAGS | GROWTHS | OF_A_HEAP));
  }

  static void validate(long state, Layout layout) {
    CheckedWord.validate("state word", state);
    long known =
        FLAGS
            | ANNOUNCEMENT
            | NOTICES
            | (layout.grows() ? GROWTHS : 0)
            | (layout.hasHeap() ? OF_A_HEAP : 0);
    if ((state & CheckedWord.VALUE_MASK & ~known) != 0) {
      throw new IllegalArgumentException("its state word has unknown bits");
    }
  }
}
