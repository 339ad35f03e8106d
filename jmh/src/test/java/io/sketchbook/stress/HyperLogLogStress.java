package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.stress.Turns.Turn;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZZ_Result;

/**
 * Two callers change one unused word: by turns one register with neighbouring ranks, and two
 * registers. An update that was lost would change the word when it is made again.
 */
@JCStressTest
@Outcome(id = "true, true, false, false", expect = ACCEPTABLE, desc = "Both updates are there")
@Outcome(expect = FORBIDDEN, desc = "An update was lost, or not reported")
@State
public class HyperLogLogStress {
  /** Gives each turn a word of its own. */
  private static final int PRECISION = 22;

  private static final Turns<HyperLogLog> TURNS = new Turns<>("hll", HyperLogLogSpec.of(PRECISION));

  private final Turn<HyperLogLog> turn = TURNS.next();
  private final long register = turn.number() % Turns.PER_SKETCH * Long.BYTES;
  private final long firstHash = hash(register, 1);
  private final long secondHash = hash(register + turn.number() % 2, 2);

  private static long hash(long register, int rank) {
    return register << -PRECISION | 1L << (Long.SIZE - PRECISION - rank);
  }

  @Actor
  public void first(ZZZZ_Result result) {
    result.r1 = turn.sketch().addHash(firstHash);
  }

  @Actor
  public void second(ZZZZ_Result result) {
    result.r2 = turn.sketch().addHash(secondHash);
  }

  @Arbiter
  public void addAgain(ZZZZ_Result result) {
    result.r3 = turn.sketch().addHash(firstHash);
    result.r4 = turn.sketch().addHash(secondHash);
  }
}
