package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.MIN_SLOTS;

import io.sketchbook.format.internal.FingerprintLayout;

/** The loads at which a table is rebuilt, and the size of its successor. */
public final class Sizing {
  /** From here on a successor is built in the background. */
  static final double REBUILD_LOAD = 0.67;

  /** From here on new keys wait for it. The 512 slots of a segment are then 6 deviations away. */
  static final double MAX_LOAD = 0.76;

  /** Below this share of live keys, a table gives way to a smaller one. */
  static final double MIN_LOAD = 0.12;

  /** A table that is sized for a hint stays this far from a rebuild, whatever its sample says. */
  private static final double HINTED_LOAD = 0.64;

  /** The load of a new table while the set grows, and while it only replaces dead keys. */
  private static final double GROWING_LOAD = 0.38;

  private static final double STEADY_LOAD = 0.46;

  /** The keys that the smallest table holds before it grows. */
  public static final long DEFAULT_HINT = (long) (MIN_SLOTS * HINTED_LOAD);

  private Sizing() {}

  /** Returns the slots of a new set, below which it never shrinks. */
  public static long leastSlots(FingerprintLayout layout) {
    return slotsFor(layout, layout.terms().capacity() / HINTED_LOAD);
  }

  /** Returns the slots for a successor to a table with this many live keys in its used slots. */
  static long slotsFor(FingerprintLayout layout, long live, long used) {
    double load = live > 0.9 * used ? GROWING_LOAD : STEADY_LOAD;
    // The hint keeps a table from shrinking, and only keys make one grow.
    return Math.max(Math.min(leastSlots(layout), layout.slots()), slotsFor(layout, live / load));
  }

  /** Rounds up to whole regions, within the maximum size. */
  static long slotsFor(FingerprintLayout layout, double slots) {
    double regions = Math.max(1, Math.ceil(slots / MIN_SLOTS));
    return (long) Math.min(regions * MIN_SLOTS, (double) layout.maxSlots());
  }

  /** Returns the keys that a table takes before it refuses more, if it can have no successor. */
  static long keyLimit(long slots) {
    return (long) (slots * MAX_LOAD);
  }
}
