package io.sketchbook.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;

/**
 * One caller swaps all the nodes of a ring, many times, while another looks keys up. A change
 * writes a file, and is too slow for any mode but this one, which makes one state at a time.
 */
@JCStressTest(Mode.Termination)
@Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "Whole rings, in order, up to the last")
@Outcome(id = "STALE", expect = FORBIDDEN, desc = "The reader never saw the last ring")
@Outcome(
    expect = FORBIDDEN,
    desc = "A lookup failed, mixed the rings, or went back to an older one")
@State
public class RingChangeStress {
  private static final int CHANGES = 20;
  private static final AtomicLong RINGS = new AtomicLong();

  private final HashRing ring =
      Turns.STORE.openOrCreate("ring" + RINGS.getAndIncrement(), version(0));

  private static HashRingSpec version(int number) {
    return HashRingSpec.of(List.of("a" + number, "b" + number)).withPointsPerNode(16);
  }

  private static int versionOf(String node) {
    return Integer.parseInt(node.substring(1));
  }

  @Actor
  public void reader() {
    for (int key = 0, seen = 0; seen < CHANGES; key++) {
      String node = ring.nodeFor(key);
      List<String> replicas = ring.nodesFor(key, 2);
      int version = versionOf(replicas.get(0));
      if (versionOf(node) < seen
          || version < versionOf(node)
          || versionOf(replicas.get(1)) != version) {
        throw new AssertionError("after version " + seen + " came " + node + " and " + replicas);
      }
      seen = version;
    }
  }

  @Signal
  public void writer() {
    for (int number = 1; number <= CHANGES; number++) {
      HashRingSpec next = version(number);
      ring.change(old -> next);
    }
  }
}
