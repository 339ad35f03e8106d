package io.sketchbook.stress;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A workload on a sliding sketch. Every step is a millisecond on the shared clock, so a round laps
 * the ring several times, and a paused writer can sleep through more than one lap.
 *
 * <p>The ledger has each step's weight as begun, and the time at which it ended as acknowledged.
 */
abstract class SlidingWorkload<S extends Sketch> extends Workload<S> {
  static final int SLICES = 4;
  static final int SLICE_MILLIS = 8;
  static final Duration WINDOW = Duration.ofMillis(SLICES * SLICE_MILLIS);

  /** What a query said, with the steps that it had to count and those that it was free to. */
  record Answer<T>(T value, List<Integer> certain, List<Integer> possible) {}

  SlidingWorkload(Seat seat, SketchSpec<S> spec) {
    super(seat, spec);
  }

  abstract void add(int step, int weight);

  abstract void check(Duration span);

  @Override
  final void write(int step) {
    int weight = random.nextInt(4) == 0 ? random.nextInt(2, 100) : 1;
    ledger.begun.set(step, weight);
    seat.enter(Phase.UPDATE);
    add(step, weight);
    seat.leave(ledger.updates, BLOCK);
    ledger.acknowledged.set(step, now());
  }

  @Override
  final void read() {
    check(random.nextBoolean() ? WINDOW : WINDOW.minusMillis(random.nextLong(WINDOW.toMillis())));
  }

  @Override
  void audit() {
    for (Duration span = WINDOW; !span.isZero(); span = span.minusMillis(1)) {
      check(span);
    }
  }

  final <T> Answer<T> ask(Duration span, int keys, Supplier<T> query) {
    long start = now();
    int[] returned = stepsBefore(start).filter(step -> ledger.acknowledged.get(step) > 0).toArray();
    seat.enter(Phase.QUERY);
    T value = query.get();
    seat.leave(ledger.queries, keys);
    long end = now();
    long forgotten = start - span.toMillis() - SLICE_MILLIS;
    return new Answer<>(
        value,
        IntStream.of(returned).filter(step -> step >= end - span.toMillis()).boxed().toList(),
        stepsBefore(end).filter(step -> mayHaveEndedAfter(forgotten, step)).boxed().toList());
  }

  final long now() {
    return ledger.steps.get(0);
  }

  private boolean mayHaveEndedAfter(long time, int step) {
    long ended = ledger.acknowledged.get(step);
    return ended == 0 ? ledger.begun.get(step) > 0 : ended > time;
  }

  private IntStream stepsBefore(long time) {
    return IntStream.range(0, (int) Math.min(time, ledger.kind().steps));
  }
}
