package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;

/**
 * One caller swaps all the nodes of a ring while another looks keys up. A change writes a file, and
 * is too slow for any mode but this one, which makes one state at a time.
 */
@JCStressTest(Mode.Termination)
@Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "The old ring, and from then on the new")
@Outcome(id = "STALE", expect = FORBIDDEN, desc = "The reader never saw the new ring")
@Outcome(expect = FORBIDDEN, desc = "A lookup failed, mixed the rings, or went back to the old")
@State
public class RingChangeStress {
  private static final Set<String> OLD = Set.of("old-a", "old-b");
  private static final Map<String, Integer> NEW = Map.of("new-a", 1, "new-b", 2);
  private static final AtomicLong RINGS = new AtomicLong();

  private final HashRing ring =
      Turns.STORE.openOrCreate(
          "ring" + RINGS.getAndIncrement(), HashRingSpec.of(OLD).withPointsPerNode(16));

  @Actor
  public void reader() {
    long key = 0;
    Set<String> nodes;
    do {
      nodes = Set.copyOf(ring.nodesFor(key++, 2));
    } while (nodes.equals(OLD));
    String next = ring.nodeFor(key);
    if (!nodes.equals(NEW.keySet()) || !NEW.containsKey(next)) {
      throw new AssertionError("saw " + nodes + ", and then " + next);
    }
  }

  @Signal
  public void writer() {
    ring.change(spec -> HashRingSpec.of(NEW).withPointsPerNode(spec.pointsPerNode()));
  }
}
