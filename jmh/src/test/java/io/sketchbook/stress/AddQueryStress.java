package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.stress.FreshKeys.FreshKey;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** One caller adds a new key while another looks for it. */
public final class AddQueryStress {
  private AddQueryStress() {}

  @JCStressTest
  @Outcome(id = "false, false, false", expect = ACCEPTABLE, desc = "Not yet found")
  @Outcome(id = ".*, true", expect = ACCEPTABLE, desc = "Found")
  @Outcome(expect = FORBIDDEN, desc = "Missing after the add returned, or after it was found")
  @State
  public static class FoundOnceAdded {
    private final FreshKey<?> key = Filters.LAST_WORD.next();
    private volatile boolean added;

    @Actor
    public void writer() {
      key.add();
      added = true;
    }

    @Actor
    public void reader(ZZZ_Result result) {
      result.r1 = key.isFound();
      result.r2 = added;
      result.r3 = key.isFound();
    }
  }

  @JCStressTest(Mode.Termination)
  @Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "The reader saw the key")
  @Outcome(expect = FORBIDDEN, desc = "The reader spins on a stale word")
  @State
  public static class SpinningReader {
    private final FreshKey<?> key = Filters.LAST_WORD.next();

    @Actor
    public void reader() {
      while (!key.isFound()) {
        // Empty, since even onSpinWait would keep the JIT from hoisting the reads.
      }
    }

    @Signal
    public void writer() {
      key.add();
    }
  }
}
