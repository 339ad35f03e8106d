package io.sketchbook.stress;

import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.SlidingHyperLogLog;
import java.time.Duration;
import java.util.stream.LongStream;

/** Adds new keys in every step, into so many registers that most adds change one. */
final class SlidingHyperLogLogWorkload extends SlidingWorkload<SlidingHyperLogLog> {
  private static final HyperLogLogSpec PLAIN = HyperLogLogSpec.of(12);

  private final KeyBatch batch = new KeyBatch(BLOCK);

  SlidingHyperLogLogWorkload(Seat seat) {
    super(seat, PLAIN.sliding(WINDOW).withSlices(SLICES));
  }

  /** Within one slice, keys that have been added change no register. */
  @Override
  void add(int step, int weight) {
    long slice = now() / SLICE_MILLIS;
    batch.clear();
    keysOf(step).forEach(batch::add);
    if (random.nextBoolean()) {
      sketch.addAll(batch);
    } else {
      keysOf(step).forEach(sketch::add);
    }
    if (sketch.addAll(batch) > 0 && now() / SLICE_MILLIS == slice) {
      throw new BrokenPromise("lost update", "a key of step " + step + " in " + sketch);
    }
  }

  @Override
  void check(Duration span) {
    Answer<Long> answer = ask(span, 1, () -> sketch.estimate(span));
    int least = answer.certain().size() * BLOCK;
    int most = answer.possible().size() * BLOCK;
    double slack = 10 * PLAIN.standardError();
    if (answer.value() < least * (1 - slack) || answer.value() > most * (1 + slack)) {
      throw new BrokenPromise("wrong estimate", answer.value() + " for " + least + " to " + most);
    }
  }

  private LongStream keysOf(int step) {
    long first = ledger.seed.get(0) + (long) step * BLOCK;
    return LongStream.range(0, BLOCK).map(i -> first + i);
  }
}
