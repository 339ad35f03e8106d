package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.CountMinSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/**
 * Two callers race to start one word anew, in a ring of two slices. One begins each slice and
 * counts 1 in it. The other counts in a higher unit, so the first can tell its own counts apart.
 */
@JCStressTest
@Outcome(id = "0", expect = ACCEPTABLE, desc = "One count for each slice of the window")
@Outcome(expect = FORBIDDEN, desc = "A count was lost, or outlived its slice")
@State
public class SliceTurnStress {
  private static final Duration SLICE = Duration.ofMinutes(1);
  private static final long UNIT = 1024;
  private static final AtomicLong TICKS = new AtomicLong();
  private static final SlidingCountMin SKETCH =
      SketchStore.builder(Turns.STORE.directory())
          .clock(() -> Instant.ofEpochMilli(TICKS.get() * SLICE.toMillis()))
          .open()
          .openOrCreate("turning", CountMinSpec.ofSize(1, 1).sliding(SLICE).withSlices(1));

  @Actor
  public void turner(J_Result result) {
    long slices = Math.min(2, TICKS.incrementAndGet());
    result.r1 = SKETCH.add(0L) % UNIT - slices;
  }

  @Actor
  public void rival() {
    SKETCH.add(0L, UNIT);
  }
}
