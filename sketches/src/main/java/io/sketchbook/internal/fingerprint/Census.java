package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_PER_SEGMENT;

/**
 * Counts the keys of a chain from its slots, so that adds need no shared counter. All segments are
 * alike, so the first of each table are a sample.
 */
final class Census {
  /** Gives the load to within 0.007, as a standard deviation, in a few microseconds. */
  static final int QUICK = 32;

  static final int CAREFUL = 512;
  static final long EXACT = Long.MAX_VALUE;

  private Census() {}

  /** Returns the slots that the last table will have in use once the others are copied into it. */
  static long used(TableChain chain, long now, long segments) {
    return count(chain, now, segments, true);
  }

  static long live(TableChain chain, long now, long segments) {
    return count(chain, now, segments, false);
  }

  /**
   * A key in a frozen slot has moved on, or is just about to. Each table's sample covers the same
   * keys, or in mid-copy those that wait in a wider sample would be counted twice.
   */
  private static long count(TableChain chain, long now, long segments, boolean withDead) {
    double share = (double) segments / chain.last().segments();
    long count = 0;
    for (SlotTable table = chain.first(); ; table = chain.next(table)) {
      boolean isLast = !table.hasSuccessor();
      long sample = Math.min(segments, (long) Math.ceil(Math.min(share, 1) * table.segments()));
      long found = 0;
      for (long segment = 0; segment < sample; segment++) {
        found +=
            isLast && withDead
                ? usedIn(table, segment)
                : liveIn(chain, table, segment, now, isLast);
      }
      count += Math.round((double) found / sample * table.segments());
      if (isLast) {
        return count;
      }
    }
  }

  private static int usedIn(SlotTable table, long segment) {
    long start = SlotTable.offsetOf(segment * SLOTS_PER_SEGMENT);
    int used = 0;
    for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
      used += Long.signum(table.words.getPlain(start + (long) i * Long.BYTES) >>> 1);
    }
    return used;
  }

  private static int liveIn(
      TableChain chain, SlotTable table, long segment, long now, boolean isLast) {
    long start = SlotTable.offsetOf(segment * SLOTS_PER_SEGMENT);
    long stamp = table.stampOf(chain.oldestLiveTick(now));
    long moved = isLast ? 0 : SlotTable.FROZEN;
    int live = 0;
    for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
      long slot = table.words.getPlain(start + (long) i * Long.BYTES);
      live += SlotTable.hasStampSince(slot, stamp) & ~(int) (slot & moved);
    }
    return live;
  }
}
