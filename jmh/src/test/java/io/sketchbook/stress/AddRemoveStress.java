package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.stress.FreshKeys.FreshKey;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** A key is in a counting filter once. One caller adds it again while another removes it. */
@JCStressTest
@Outcome(id = "true, true, false", expect = ACCEPTABLE, desc = "The key is left exactly once")
@Outcome(expect = FORBIDDEN, desc = "The add or the remove was lost")
@State
public class AddRemoveStress {
  private final FreshKey<CountingBloomFilter> key = Filters.COUNTING.next();

  public AddRemoveStress() {
    key.add();
  }

  @Actor
  public void adder() {
    key.add();
  }

  @Actor
  public void remover(ZZZ_Result result) {
    result.r1 = key.filter().remove(key.value());
  }

  @Arbiter
  public void removeTheRest(ZZZ_Result result) {
    result.r2 = key.filter().remove(key.value());
    result.r3 = key.isFound();
  }
}
