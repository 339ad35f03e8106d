package io.sketchbook.stress;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.SketchSpec;
import java.util.stream.IntStream;

/** A workload on a set, in which every block has keys of its own. */
abstract class SetWorkload<S extends KeySetSketch> extends Workload<S> {
  /** The answer for each key of the last block that was used. */
  final boolean[] answers = new boolean[BLOCK];

  private final KeyBatch batch = new KeyBatch(BLOCK);
  private final long firstKey = ledger.seed.get(0);

  SetWorkload(Seat seat, SketchSpec<S> spec) {
    super(seat, spec);
  }

  /** Adds a block to the live sketch, by whatever way the kind has. */
  abstract void update(int block);

  @Override
  void write(int step) {
    int block = blockOf(step);
    ledger.begun.getAndAdd(block, 1);
    update(block);
    ledger.acknowledged.getAndAdd(block, 1);
  }

  /**
   * Of six steps, three race for one block. The others have a block each, in which no second add
   * can mend a lost update. A block is numbered after its first step.
   */
  static int blockOf(int step) {
    return step % 6 < 3 ? step - step % 6 : step;
  }

  final int[] blocksIn(Ledger.Column column) {
    return IntStream.range(0, ledger.kind().steps).filter(block -> column.get(block) > 0).toArray();
  }

  final void add(S target, int block) {
    seat.enter(Phase.UPDATE);
    ask(block, target::add, target::addAll);
    seat.leave(ledger.updates, BLOCK);
  }

  final void addOrMerge(int block) {
    if (isTimeToMerge()) {
      mergeIn(source -> add(source, block));
    } else {
      add(sketch, block);
    }
  }

  interface SingleCall {
    boolean on(long key);
  }

  interface BatchCall {
    int on(KeyBatch keys, boolean[] answers);
  }

  /** Fills in the answers for a block, by single calls or by a batch. */
  final void ask(int block, SingleCall single, BatchCall batched) {
    if (random.nextBoolean()) {
      for (int i = 0; i < BLOCK; i++) {
        answers[i] = single.on(key(block, i));
      }
    } else {
      batch.clear();
      for (int i = 0; i < BLOCK; i++) {
        batch.add(key(block, i));
      }
      batched.on(batch, answers);
    }
  }

  final void requireAnswers(boolean expected, int block, String fault) {
    for (int i = 0; i < BLOCK; i++) {
      if (answers[i] != expected) {
        throw new BrokenPromise(fault, "key " + i + " of block " + block + " in " + sketch);
      }
    }
  }

  private long key(int block, int index) {
    return firstKey + (long) block * BLOCK + index;
  }
}
