package io.sketchbook.stress;

/**
 * One step in six also removes an earlier block, which nobody adds again. That block is old enough
 * to be in the table that a rebuild is copying, and the copy must not bring it back.
 */
final class RemovalWorkload extends FingerprintWorkload {
  private static final int AGE = 60;

  RemovalWorkload(Seat seat) {
    super(seat);
  }

  @Override
  void write(int step) {
    super.write(step);
    int block = step - AGE;
    if (block >= 0 && block % 6 == 3 && ledger.acknowledged.get(block) > 0) {
      ledger.removalBegun.set(block, 1);
      seat.enter(Phase.UPDATE);
      ask(block, sketch::remove, sketch::removeAll);
      seat.leave(ledger.updates, BLOCK);
      requireAnswers(true, block, "false negative");
      ledger.removalAcknowledged.set(block, 1);
    }
  }

  @Override
  boolean mayHaveExpired(int block) {
    return ledger.removalBegun.get(block) > 0;
  }

  @Override
  void check(int block) {
    boolean wasRemoved = ledger.removalAcknowledged.get(block) > 0;
    super.check(block);
    if (wasRemoved) {
      requireAnswers(false, block, "lost removal");
    }
  }
}
