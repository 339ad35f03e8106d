package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_PER_SEGMENT;

import java.util.List;

/** Goes through the keys of a chain while writers go on. It misses none that was there before. */
final class LiveKeys {
  private LiveKeys() {}

  interface Visitor {
    void visit(long fingerprint, long ageInTicks);
  }

  /**
   * Visits the live keys in the range of this many segments of the last table, and returns which
   * share that is.
   */
  static double visit(TableChain chain, long now, long segments, Visitor visitor) {
    List<SlotTable> tables = chain.tables();
    double share = Math.min(1, (double) segments / tables.get(tables.size() - 1).segments());
    for (SlotTable table : tables) {
      for (long segment = 0; segment < share * table.segments(); segment++) {
        long region = table.regionBits(segment);
        for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
          long slot = table.words.getPlain(SlotTable.offsetOf(segment * SLOTS_PER_SEGMENT + i));
          long fingerprint = SlotTable.fingerprintOf(slot, region);
          if (chain.isLive(table.tickOf(slot), now) && !hasMoved(tables, table, fingerprint)) {
            visitor.visit(fingerprint, Math.max(0, now - table.tickOf(slot)));
          }
        }
      }
    }
    return share;
  }

  private static boolean hasMoved(List<SlotTable> tables, SlotTable from, long fingerprint) {
    for (int i = tables.size() - 1; tables.get(i) != from; i--) {
      long offset = tables.get(i).find(fingerprint);
      if (offset != SlotTable.NO_SLOT
          && SlotTable.holds(tables.get(i).words.getPlain(offset), fingerprint)) {
        return true;
      }
    }
    return false;
  }
}
