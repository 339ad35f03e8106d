package io.sketchbook.stress;

import io.sketchbook.CountMinSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.FrequencySpec;
import io.sketchbook.KeyBatch;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A workload that counts the same few blocks again and again, so that writers meet on a key. */
abstract class FrequencyWorkload<S extends FrequencySketch> extends Workload<S> {
  static final int BLOCKS = 2;

  /** Each starts with its index, and goes on in a letter and to a length of its own. */
  static final String[] KEYS =
      IntStream.range(0, BLOCKS * BLOCK)
          .mapToObj(i -> i + ":" + Character.toString('a' + i % 26).repeat(i % 41))
          .toArray(String[]::new);

  private final KeyBatch batch = sketch.newBatch(BLOCK);
  private final long[] estimates = new long[BLOCK];

  FrequencyWorkload(Seat seat, FrequencySpec<S> spec) {
    super(seat, spec);
  }

  /** Counts a block in the live sketch. */
  void update(int block, int weight) {
    if (isTimeToMerge()) {
      mergeIn(source -> add(source, block, weight));
    } else {
      add(sketch, block, weight);
    }
  }

  /** Returns by how much racing writers may raise an estimate above one thread's. */
  double allowedExcess(long total) {
    return 0;
  }

  @Override
  final void write(int step) {
    int block = random.nextInt(BLOCKS);
    int weight = random.nextInt(4) == 0 ? random.nextInt(2, 100) : 1;
    ledger.begun.getAndAdd(block, weight);
    update(block, weight);
    ledger.acknowledged.getAndAdd(block, weight);
  }

  @Override
  void read() {
    requireCounted(random.nextInt(BLOCKS));
  }

  /** No estimate is below what was acknowledged, or above one thread's for all that was begun. */
  @Override
  void audit() {
    FrequencySketch model = store.openOrCreate(MODEL, modelSpec());
    for (int block = 0; block < BLOCKS; block++) {
      requireCounted(block);
      add(model, block, ledger.begun.get(block));
    }
    long total = sketch.total();
    if (total < ledger.acknowledged.sum() * BLOCK || total > model.total()) {
      throw new BrokenPromise("wrong total", total + " in " + sketch);
    }
    for (String key : KEYS) {
      if (sketch.estimate(key) > model.estimate(key) + allowedExcess(total)) {
        throw new BrokenPromise(
            "over-count", key + " has " + sketch.estimate(key) + ", not " + model.estimate(key));
      }
    }
  }

  final void add(FrequencySketch target, int block, long weight) {
    seat.enter(Phase.UPDATE);
    if (weight == 1 && random.nextBoolean()) {
      target.addAll(batchOf(block));
    } else {
      for (int i = 0; i < BLOCK; i++) {
        target.add(KEYS[block * BLOCK + i], weight);
      }
    }
    seat.leave(ledger.updates, BLOCK);
  }

  final void requireAtLeast(long least, long estimate, String key) {
    if (estimate < least) {
      throw new BrokenPromise(
          "under-count", key + " has " + estimate + " of " + least + " in " + sketch);
    }
  }

  private CountMinSpec modelSpec() {
    return CountMinSpec.ofSize(sketch.spec().width(), sketch.spec().depth());
  }

  private void requireCounted(int block) {
    long least = ledger.acknowledged.get(block);
    seat.enter(Phase.QUERY);
    if (random.nextBoolean()) {
      sketch.estimateAll(batchOf(block), estimates);
    } else {
      Arrays.setAll(estimates, i -> sketch.estimate(KEYS[block * BLOCK + i]));
    }
    seat.leave(ledger.queries, BLOCK);
    for (int i = 0; i < BLOCK; i++) {
      requireAtLeast(least, estimates[i], KEYS[block * BLOCK + i]);
    }
  }

  private KeyBatch batchOf(int block) {
    batch.clear();
    for (int i = 0; i < BLOCK; i++) {
      batch.add(KEYS[block * BLOCK + i]);
    }
    return batch;
  }
}
