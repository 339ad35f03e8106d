package io.sketchbook.stress;

import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import java.util.Collection;
import java.util.List;
import java.util.stream.LongStream;

/** After n changes the nodes are n, n + 1 and n + 2, so a ring shows how many it has had. */
final class RingWorkload extends Workload<HashRing> {
  private static final int NODES = 3;
  private static final HashRingSpec FIRST = ringAfter(0);

  RingWorkload(Seat seat) {
    super(seat, FIRST);
  }

  @Override
  void write(int step) {
    ledger.begun.getAndAdd(0, 1);
    seat.enter(Phase.RING_CHANGE);
    sketch.change(ring -> ringAfter(changesOf(ring.weights().keySet()) + 1));
    seat.leave(ledger.updates, 1);
    ledger.acknowledged.getAndAdd(0, 1);
  }

  @Override
  void read() {
    long least = ledger.acknowledged.get(0);
    seat.enter(Phase.QUERY);
    long changes = changesOf(sketch.nodesFor(random.nextLong(), NODES));
    seat.leave(ledger.queries, 1);
    long most = ledger.begun.get(0);
    if (changes < least || changes > most) {
      throw new BrokenPromise("lost change", changes + " changes of " + least + " to " + most);
    }
  }

  @Override
  void audit() {
    read();
    HashRing model = store.openOrCreate(MODEL, ringAfter(changesOf(sketch.nodes())));
    for (long key = 0; key < BLOCK; key++) {
      if (!sketch.nodeFor(key).equals(model.nodeFor(key))) {
        throw new BrokenPromise("torn ring", "key " + key + " goes to " + sketch.nodeFor(key));
      }
    }
  }

  private static long changesOf(Collection<String> nodes) {
    long changes = nodes.stream().mapToLong(Long::parseLong).min().orElseThrow();
    if (!nodes.containsAll(nodesAfter(changes))) {
      throw new BrokenPromise("torn ring", "no ring ever had the nodes " + nodes);
    }
    return changes;
  }

  private static HashRingSpec ringAfter(long changes) {
    return HashRingSpec.of(nodesAfter(changes));
  }

  private static List<String> nodesAfter(long changes) {
    return LongStream.range(changes, changes + NODES).mapToObj(Long::toString).toList();
  }
}
