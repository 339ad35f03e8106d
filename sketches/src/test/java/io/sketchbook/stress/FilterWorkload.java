package io.sketchbook.stress;

import io.sketchbook.FilterSpec;
import io.sketchbook.MembershipFilter;

/** A workload on a filter: no false negative, and at most one winner. */
abstract class FilterWorkload<S extends MembershipFilter> extends SetWorkload<S> {
  private static final int WORDS_PER_BLOCK = BLOCK / Long.SIZE;

  FilterWorkload(Seat seat, FilterSpec<S> spec) {
    super(seat, spec);
  }

  /** Says whether the filter may by now have forgotten a block. */
  boolean mayHaveExpired(int block) {
    return false;
  }

  @Override
  void update(int block) {
    add(sketch, block);
    if (!mayHaveExpired(block)) {
      recordWins(block);
    }
  }

  /** Looks for a block, and more often for a recent one. */
  @Override
  final void read() {
    int taken = (int) Math.min(ledger.steps.get(0), ledger.kind().steps - 1);
    int age = random.nextInt(1 + (random.nextBoolean() ? taken : Math.min(taken, 64)));
    int block = blockOf(taken - age);
    if (ledger.acknowledged.get(block) > 0) {
      check(block);
    }
  }

  @Override
  void audit() {
    for (int block : blocksIn(ledger.acknowledged)) {
      check(block);
    }
  }

  /** Requires that keys were denied their win no more often than the filter may err. */
  final void auditWins() {
    long keys = 0;
    long wins = 0;
    for (int block : blocksIn(ledger.acknowledged)) {
      // A writer who never finished took its wins along.
      if (ledger.acknowledged.get(block) == ledger.begun.get(block)) {
        keys += BLOCK;
        for (int word = 0; word < WORDS_PER_BLOCK; word++) {
          wins += Long.bitCount(ledger.won.get(block * WORDS_PER_BLOCK + word));
        }
      }
    }
    if (keys - wins > mostKeysWithoutAWinner(keys)) {
      throw new BrokenPromise("no winner", (keys - wins) + " of " + keys + " keys in " + sketch);
    }
  }

  double mostKeysWithoutAWinner(long keys) {
    double expected = keys * sketch.spec().fpp();
    return expected + 6 * Math.sqrt(expected) + 6;
  }

  /** Queries a block whose add was acknowledged. */
  void check(int block) {
    seat.enter(Phase.QUERY);
    ask(block, sketch::mightContain, sketch::mightContainAll);
    seat.leave(ledger.queries, BLOCK);
    if (!mayHaveExpired(block)) {
      requireAnswers(true, block, "false negative");
    }
  }

  private void recordWins(int block) {
    for (int word = 0; word < WORDS_PER_BLOCK; word++) {
      long wins = 0;
      for (int bit = 0; bit < Long.SIZE; bit++) {
        wins |= answers[word * Long.SIZE + bit] ? 1L << bit : 0;
      }
      if ((ledger.won.getAndOr(block * WORDS_PER_BLOCK + word, wins) & wins) != 0) {
        throw new BrokenPromise("second winner", "a key of block " + block + " in " + sketch);
      }
    }
  }
}
