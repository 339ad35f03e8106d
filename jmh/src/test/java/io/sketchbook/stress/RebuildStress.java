package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.FingerprintSet;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/**
 * Two callers race for a key of a fingerprint set, beside the set's own copier. Each race leaves
 * dead slots behind, so the set stays small and is rebuilt every few thousand races.
 */
public final class RebuildStress {
  private static final int SLOTS_PER_RACE = 8;
  private static final FingerprintSet SET = Turns.STORE.fingerprintSet("rebuilt");
  private static final AtomicLong KEYS = new AtomicLong();

  private RebuildStress() {}

  private static long freshKey() {
    long key = KEYS.getAndAdd(SLOTS_PER_RACE);
    for (long ballast = key + 1; ballast < key + SLOTS_PER_RACE; ballast++) {
      SET.add(ballast);
      SET.remove(ballast);
    }
    return key;
  }

  @JCStressTest
  @Outcome(
      id = {"true, false, true", "false, true, true"},
      expect = ACCEPTABLE,
      desc = "One winner")
  @Outcome(id = "true, true, true", expect = FORBIDDEN, desc = "Two winners")
  @Outcome(id = "false, false, true", expect = FORBIDDEN, desc = "No winner")
  @Outcome(expect = FORBIDDEN, desc = "The key was lost")
  @State
  public static class AddAdd {
    private final long key = freshKey();

    @Actor
    public void first(ZZZ_Result result) {
      result.r1 = SET.add(key);
    }

    @Actor
    public void second(ZZZ_Result result) {
      result.r2 = SET.add(key);
    }

    @Arbiter
    public void isHeld(ZZZ_Result result) {
      result.r3 = SET.remove(key);
    }
  }

  /** The key is in the set before the race, so a copier may be carrying it. */
  @JCStressTest
  @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "The add came first")
  @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "The remove came first")
  @Outcome(id = "false, true, true", expect = FORBIDDEN, desc = "The removed key came back")
  @Outcome(id = "true, true, false", expect = FORBIDDEN, desc = "The add was lost")
  @Outcome(expect = FORBIDDEN, desc = "The remove missed the key")
  @State
  public static class AddRemove {
    private final long key = freshKey();

    public AddRemove() {
      SET.add(key);
    }

    @Actor
    public void adder(ZZZ_Result result) {
      result.r1 = SET.add(key);
    }

    @Actor
    public void remover(ZZZ_Result result) {
      result.r2 = SET.remove(key);
    }

    @Arbiter
    public void isHeld(ZZZ_Result result) {
      result.r3 = SET.remove(key);
    }
  }

  @JCStressTest
  @Outcome(id = "false, false, false, true", expect = ACCEPTABLE, desc = "Not yet found")
  @Outcome(id = ".*, true, true", expect = ACCEPTABLE, desc = "Found")
  @Outcome(id = ".*, false", expect = FORBIDDEN, desc = "The key was lost")
  @Outcome(expect = FORBIDDEN, desc = "Missing after the add returned, or after it was found")
  @State
  public static class AddQuery {
    private final long key = freshKey();
    private volatile boolean added;

    @Actor
    public void writer() {
      SET.add(key);
      added = true;
    }

    @Actor
    public void reader(ZZZZ_Result result) {
      result.r1 = SET.mightContain(key);
      result.r2 = added;
      result.r3 = SET.mightContain(key);
    }

    @Arbiter
    public void isHeld(ZZZZ_Result result) {
      result.r4 = SET.remove(key);
    }
  }
}
