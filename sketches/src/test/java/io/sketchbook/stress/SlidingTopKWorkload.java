package io.sketchbook.stress;

import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import java.time.Duration;
import java.util.List;

/** Two keys of nearly one count compete for each slot, in tables that are forever emptied. */
final class SlidingTopKWorkload extends SlidingCountsWorkload<SlidingTopK> {
  SlidingTopKWorkload(Seat seat) {
    super(seat, TopKWorkload.SPEC.withCounters(2048, 4).sliding(WINDOW).withSlices(SLICES));
  }

  @Override
  void check(Duration span) {
    super.check(span);
    Answer<List<TopK.Entry>> top = ask(span, 1, () -> sketch.top(span));
    TopKWorkload.requireWhole(top.value());
    top.value().forEach(entry -> requireCounted(top, entry.count(), entry.text()));
    if (!top.certain().isEmpty() && top.value().size() < TopKWorkload.SPEC.k()) {
      throw new BrokenPromise("lost candidate", "the top keys are " + top.value());
    }
  }

  @Override
  void audit() {
    super.audit();
    TopKWorkload.requireRoomForHeavyKeys(sketch, sketch::top);
  }
}
