package io.sketchbook.stress;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.CountingBloomSpec;

/** Adds, merges and removals. Every add counts, so there are no winners to check. */
final class CountingWorkload extends FilterWorkload<CountingBloomFilter> {
  private static final CountingBloomSpec SPEC =
      CountingBloomSpec.of((long) Kind.COUNTING.steps * BLOCK, 1e-2);

  CountingWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void update(int block) {
    addOrMerge(block);
    if (random.nextBoolean()) {
      add(sketch, block);
      remove(block);
    }
  }

  /** Takes every acknowledged add out again, which uncovers a counter that is one too low. */
  @Override
  void audit() {
    for (int block : blocksIn(ledger.acknowledged)) {
      for (long left = ledger.acknowledged.get(block); left > 0; left--) {
        remove(block);
      }
    }
  }

  private void remove(int block) {
    seat.enter(Phase.UPDATE);
    ask(block, sketch::remove, sketch::removeAll);
    seat.leave(ledger.updates, BLOCK);
    requireAnswers(true, block, "false negative");
  }
}
