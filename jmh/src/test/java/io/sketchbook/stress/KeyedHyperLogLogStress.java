package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.stress.Turns.Turn;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/**
 * Two callers add a key each to one group, and then look for it. By turns the group is new, so that
 * both create it and try the spare place beside its name, or has a full record, so that both append
 * its first block.
 */
@JCStressTest
@Outcome(
    id = "true, true, true",
    expect = ACCEPTABLE,
    desc = "One record and one block, with both keys")
@Outcome(expect = FORBIDDEN, desc = "A key went where no query looks")
@State
public class KeyedHyperLogLogStress {
  private static final long TWELVE_DIGITS = 100_000_000_000L;
  private static final Turns<KeyedHyperLogLog> TURNS =
      new Turns<>("keyed", KeyedHyperLogLogSpec.of(14));

  private final Turn<KeyedHyperLogLog> turn = TURNS.next();
  private final String group = Long.toString(TWELVE_DIGITS + turn.number());
  private final long earlierKeys = turn.number() % 2 * 3;

  public KeyedHyperLogLogStress() {
    for (long key = 0; key < earlierKeys; key++) {
      turn.sketch().add(group, key);
    }
  }

  @Actor
  public void first(ZZZ_Result result) {
    result.r1 = addAndFind(-1);
  }

  @Actor
  public void second(ZZZ_Result result) {
    result.r2 = addAndFind(-2);
  }

  @Arbiter
  public void count(ZZZ_Result result) {
    result.r3 = newKeys() == 2;
  }

  private boolean addAndFind(long key) {
    turn.sketch().add(group, key);
    return newKeys() > 0;
  }

  private long newKeys() {
    return turn.sketch().estimate(group) - earlierKeys;
  }
}
