package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.stress.FreshKeys.FreshKey;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Two callers add one new key. Each reports 1 if it won, 0 if not, and -1 if it then misses it. */
public final class AddAddStress {
  private AddAddStress() {}

  private static int verdict(FreshKey<?> key, boolean won) {
    if (!key.isFound()) {
      return -1;
    }
    return won ? 1 : 0;
  }

  @Outcome(
      id = {"1, 0", "0, 1"},
      expect = ACCEPTABLE,
      desc = "One winner")
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "A false positive")
  @Outcome(expect = FORBIDDEN, desc = "Two winners, or a key missing after its add")
  public static class AtMostOneWinner {}

  @Outcome(
      id = {"1, 0", "0, 1"},
      expect = ACCEPTABLE,
      desc = "One winner")
  @Outcome(expect = FORBIDDEN, desc = "Two winners, none, or a key missing after its add")
  public static class ExactlyOneWinner {}

  @JCStressTest
  @JCStressMeta(AtMostOneWinner.class)
  @State
  public static class LastWord {
    private final FreshKey<?> key = Filters.LAST_WORD.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.add());
    }
  }

  @JCStressTest
  @JCStressMeta(AtMostOneWinner.class)
  @State
  public static class LastWordBatch {
    private final FreshKey<?> key = Filters.LAST_WORD.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.addInBatch());
    }
  }

  @JCStressTest
  @JCStressMeta(ExactlyOneWinner.class)
  @State
  public static class Claims {
    private final FreshKey<?> key = Filters.CLAIMS.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.add());
    }
  }

  @JCStressTest
  @JCStressMeta(ExactlyOneWinner.class)
  @State
  public static class ClaimsBatch {
    private final FreshKey<?> key = Filters.CLAIMS.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.addInBatch());
    }
  }

  @JCStressTest
  @JCStressMeta(ExactlyOneWinner.class)
  @State
  public static class Scalable {
    private final FreshKey<?> key = Filters.SCALABLE.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.addInBatch());
    }
  }

  @JCStressTest
  @JCStressMeta(ExactlyOneWinner.class)
  @State
  public static class Expiring {
    private final FreshKey<?> key = Filters.EXPIRING.next();

    @Actor
    public void first(II_Result result) {
      result.r1 = verdict(key, key.add());
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = verdict(key, key.addInBatch());
    }
  }
}
