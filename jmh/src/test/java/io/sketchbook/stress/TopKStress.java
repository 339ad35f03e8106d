package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.stress.Turns.Turn;
import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLZ_Result;

/**
 * Two callers add one new key that outweighs the earlier ones, so both try to make it a candidate.
 * Each then reads the list. A key is one number twice, which a torn one would not be.
 */
@JCStressTest
@Outcome(id = "sound, sound, true", expect = ACCEPTABLE, desc = "Sound lists, and both counts")
@Outcome(expect = FORBIDDEN, desc = "A torn key, a key twice, or a lost count")
@State
public class TopKStress {
  private static final Turns<TopK> TURNS =
      new Turns<>(
          "top", TopKSpec.of(2).withMaxKeyLength(64).withCounters(2L * Turns.PER_SKETCH, 2));

  private final Turn<TopK> turn = TURNS.next();
  private final long weight = turn.number() + 1;
  private final String key = weight + " is the weight of " + weight;

  @Actor
  public void first(LLZ_Result result) {
    result.r1 = addAndRead();
  }

  @Actor
  public void second(LLZ_Result result) {
    result.r2 = addAndRead();
  }

  @Arbiter
  public void estimate(LLZ_Result result) {
    result.r3 = turn.sketch().estimate(key) >= 2 * weight;
  }

  private String addAndRead() {
    turn.sketch().add(key, weight);
    List<String> keys = turn.sketch().top().stream().map(TopK.Entry::text).toList();
    if (keys.stream().distinct().count() < keys.size()) {
      return "twice";
    }
    return keys.stream().allMatch(TopKStress::isWhole) ? "sound" : "torn";
  }

  private static boolean isWhole(String key) {
    String number = key.substring(key.lastIndexOf(' ') + 1);
    return key.equals(number + " is the weight of " + number);
  }
}
