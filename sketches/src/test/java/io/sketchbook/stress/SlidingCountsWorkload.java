package io.sketchbook.stress;

import static io.sketchbook.stress.FrequencyWorkload.KEYS;

import io.sketchbook.FrequencySpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.SlidingFrequencySketch;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Counts the same block in every step, so that all writers meet in each word that starts anew. */
class SlidingCountsWorkload<S extends SlidingFrequencySketch> extends SlidingWorkload<S> {
  private final KeyBatch batch = sketch.newBatch(BLOCK);

  SlidingCountsWorkload(Seat seat, FrequencySpec<S> spec) {
    super(seat, spec);
    Arrays.stream(KEYS, 0, BLOCK).forEach(batch::add);
  }

  @Override
  final void add(int step, int weight) {
    if (weight == 1 && random.nextBoolean()) {
      sketch.addAll(batch);
    } else {
      Arrays.stream(KEYS, 0, BLOCK).forEach(key -> sketch.add(key, weight));
    }
  }

  @Override
  void check(Duration span) {
    Answer<long[]> estimates = ask(span, BLOCK, () -> estimates(span));
    for (int i = 0; i < BLOCK; i++) {
      requireCounted(estimates, estimates.value()[i], KEYS[i]);
    }
    Answer<Long> total = ask(span, 1, () -> sketch.total(span));
    requireCounted(total, total.value() / BLOCK, "the mean key");
    if (total.value() > BLOCK * weightOf(total.possible())) {
      throw new BrokenPromise("over-count", total.value() + " in " + span + " of " + sketch);
    }
  }

  final void requireCounted(Answer<?> answer, long estimate, String key) {
    long least = weightOf(answer.certain());
    if (estimate < least) {
      throw new BrokenPromise(
          "under-count", key + " has " + estimate + " of " + least + " in " + sketch);
    }
  }

  private long[] estimates(Duration span) {
    long[] estimates = new long[BLOCK];
    if (random.nextBoolean()) {
      sketch.estimateAll(batch, estimates, span);
    } else {
      Arrays.setAll(estimates, i -> sketch.estimate(KEYS[i], span));
    }
    return estimates;
  }

  private long weightOf(List<Integer> steps) {
    return steps.stream().mapToLong(ledger.begun::get).sum();
  }
}
