package io.sketchbook.stress;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.support.Visits;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Adds and merges pairs. Four steps in a row race to create the same small groups, and each gives
 * them a key of its own, so that they need a block. The other pairs fill groups that all steps
 * share.
 */
final class KeyedWorkload extends Workload<KeyedHyperLogLog> {
  private static final int RIVALS = 4;
  private static final int SMALL_GROUPS = 192;

  private final KeyBatch groups = spec.newBatch(BLOCK);
  private final KeyBatch keys = new KeyBatch(BLOCK);

  KeyedWorkload(Seat seat) {
    super(seat, KeyedHyperLogLogSpec.of(8));
  }

  @Override
  void write(int step) {
    ledger.begun.getAndAdd(step, 1);
    if (isTimeToMerge()) {
      mergeIn(source -> add(source, step));
    } else {
      add(sketch, step);
    }
    ledger.acknowledged.getAndAdd(step, 1);
  }

  @Override
  void read() {
    int step = random.nextInt(ledger.kind().steps);
    long least = rivalsIn(ledger.acknowledged, step);
    seat.enter(Phase.QUERY);
    LongSummaryStatistics estimates =
        IntStream.range(0, SMALL_GROUPS)
            .mapToLong(i -> sketch.estimate(groupOf(step, i)))
            .summaryStatistics();
    seat.leave(ledger.queries, SMALL_GROUPS);
    if (estimates.getMin() < least) {
      throw new BrokenPromise("lost update", estimates + " for " + least + " in step " + step);
    } else if (estimates.getMax() > rivalsIn(ledger.begun, step)) {
      throw new BrokenPromise("over-count", estimates + " in step " + step);
    }
  }

  /** The sketch holds all acknowledged pairs, and the begun ones account for all that it holds. */
  @Override
  void audit() {
    KeyedHyperLogLog model = open(MODEL);
    addAllIn(ledger.acknowledged, model);
    requireNone(Visits.lacking(sketch, model), "lost update");
    addAllIn(ledger.begun, model);
    requireNone(Visits.lacking(model, sketch), "over-count");
  }

  private void add(KeyedHyperLogLog target, int step) {
    boolean isBatch = random.nextBoolean();
    groups.clear();
    keys.clear();
    seat.enter(Phase.UPDATE);
    for (int i = 0; i < BLOCK; i++) {
      long key = i < SMALL_GROUPS ? step % RIVALS : ledger.seed.get(0) + (long) step * BLOCK + i;
      if (isBatch) {
        groups.add(groupOf(step, i));
        keys.add(key);
      } else {
        target.add(groupOf(step, i), key);
      }
    }
    target.addAll(groups, keys);
    seat.leave(ledger.updates, BLOCK);
  }

  private static long groupOf(int step, int index) {
    return index < SMALL_GROUPS ? (long) (step / RIVALS) * BLOCK + index : -index;
  }

  private void addAllIn(Ledger.Column column, KeyedHyperLogLog model) {
    IntStream.range(0, ledger.kind().steps)
        .filter(step -> column.get(step) > 0)
        .forEach(step -> add(model, step));
  }

  private static long rivalsIn(Ledger.Column column, int step) {
    int first = step - step % RIVALS;
    return IntStream.range(first, first + RIVALS).filter(rival -> column.get(rival) > 0).count();
  }

  private void requireNone(List<String> differences, String fault) {
    if (!differences.isEmpty()) {
      throw new BrokenPromise(fault, differences + " in " + sketch);
    }
  }
}
