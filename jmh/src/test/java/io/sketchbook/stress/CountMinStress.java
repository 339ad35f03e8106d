package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.stress.Turns.Turn;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** Two callers count one new key, by 1 and by 2. */
public final class CountMinStress {
  /** So wide that most keys have a counter to themselves, where a lost count shows. */
  private static final CountMinSpec SPEC = CountMinSpec.ofSize(2L * Turns.PER_SKETCH, 2);

  private CountMinStress() {}

  private static long capped(Turn<CountMin> turn) {
    return Math.min(4, turn.sketch().estimate(turn.number()));
  }

  @Outcome(id = "3", expect = ACCEPTABLE, desc = "Exact")
  @Outcome(id = "4", expect = ACCEPTABLE, desc = "Higher, from other keys or a retry")
  @Outcome(expect = FORBIDDEN, desc = "A count was lost")
  public static class NeverTooLow {}

  @JCStressTest
  @JCStressMeta(NeverTooLow.class)
  @State
  public static class Plain {
    private static final Turns<CountMin> TURNS = new Turns<>("plain", SPEC);

    private final Turn<CountMin> turn = TURNS.next();

    @Actor
    public void first() {
      turn.sketch().add(turn.number(), 1);
    }

    @Actor
    public void second() {
      turn.sketch().add(turn.number(), 2);
    }

    @Arbiter
    public void estimate(J_Result result) {
      result.r1 = capped(turn);
    }
  }

  @JCStressTest
  @JCStressMeta(NeverTooLow.class)
  @State
  public static class Conservative {
    private static final Turns<CountMin> TURNS = new Turns<>("conservative", SPEC.conservative());

    private final Turn<CountMin> turn = TURNS.next();

    @Actor
    public void first() {
      turn.sketch().add(turn.number(), 1);
    }

    @Actor
    public void second() {
      turn.sketch().add(turn.number(), 2);
    }

    @Arbiter
    public void estimate(J_Result result) {
      result.r1 = capped(turn);
    }
  }
}
