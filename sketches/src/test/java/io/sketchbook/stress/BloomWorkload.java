package io.sketchbook.stress;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;

/** Adds and merges. The rate decides which rule picks the winners. */
final class BloomWorkload extends FilterWorkload<BloomFilter> {
  BloomWorkload(Seat seat, double fpp) {
    super(seat, BloomSpec.of((long) seat.ledger().kind().steps * BLOCK, fpp));
  }

  @Override
  void update(int block) {
    if (isTimeToMerge()) {
      // Merged keys have no winner, so this keeps the block out of the audit of wins.
      ledger.begun.getAndAdd(block, 1);
      mergeIn(source -> add(source, block));
    } else {
      super.update(block);
    }
  }

  @Override
  void audit() {
    super.audit();
    auditWins();
  }
}
