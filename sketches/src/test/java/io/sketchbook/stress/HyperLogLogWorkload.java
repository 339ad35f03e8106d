package io.sketchbook.stress;

import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;

/** Adds and merges, into so many registers that most adds change one. */
final class HyperLogLogWorkload extends SetWorkload<HyperLogLog> {
  private static final HyperLogLogSpec SPEC = HyperLogLogSpec.of(15);

  HyperLogLogWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void update(int block) {
    addOrMerge(block);
  }

  @Override
  void read() {
    int least = blocksIn(ledger.acknowledged).length * BLOCK;
    seat.enter(Phase.QUERY);
    long estimate = sketch.estimate();
    seat.leave(ledger.queries, 1);
    int most = blocksIn(ledger.begun).length * BLOCK;
    double slack = 10 * SPEC.standardError();
    if (estimate < least * (1 - slack) - 2 || estimate > most * (1 + slack) + 2) {
      throw new BrokenPromise("wrong estimate", estimate + " for " + least + " to " + most);
    }
  }

  /** An acknowledged key changes no register, and the begun keys account for all of them. */
  @Override
  void audit() {
    for (int block : blocksIn(ledger.acknowledged)) {
      add(sketch, block);
      requireAnswers(false, block, "lost update");
    }
    HyperLogLog model = open(MODEL);
    for (int block : blocksIn(ledger.begun)) {
      add(model, block);
    }
    long expected = model.estimate();
    model.merge(sketch);
    if (model.estimate() != expected) {
      throw new BrokenPromise("over-count", sketch + " has ranks that no key gave it");
    }
  }
}
