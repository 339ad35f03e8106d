package io.sketchbook.stress;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * What writers and readers do to one kind of sketch, and what must hold meanwhile and afterwards.
 *
 * <p>Keys come in numbered blocks. The ledger counts an update of a block as begun before its first
 * call, and as acknowledged after its last. So a check reads the acknowledged count, then the
 * sketch, then the begun count, and the sketch must lie between the two.
 */
abstract class Workload<S extends Sketch> {
  static final int BLOCK = 256;
  static final String LIVE = "live";

  /** The name of a sketch that the audit builds on one thread, to compare with. */
  static final String MODEL = "model";

  final Seat seat;
  final Ledger ledger;
  final SketchStore store;
  final SketchSpec<S> spec;
  final SplittableRandom random;
  S sketch;

  Workload(Seat seat, SketchSpec<S> spec) {
    this.seat = seat;
    this.spec = spec;
    ledger = seat.ledger();
    store = seat.store();
    random = new SplittableRandom(ledger.seed.get(0) + seat.number());
    sketch = open(LIVE);
  }

  /** Takes one step as a writer. */
  abstract void write(int step);

  /** Checks a sample while others write. */
  abstract void read();

  /** Checks everything, once nobody else is at work. */
  abstract void audit();

  final S open(String name) {
    seat.enter(Phase.CREATION);
    S opened = store.openOrCreate(name, spec);
    seat.enter(Phase.OTHER);
    if (opened.mayHaveLostAdds()) {
      throw new BrokenPromise("false alarm", opened + " says that it may have lost adds");
    }
    return opened;
  }

  /** Fills a new sketch, and merges it into the live one. */
  final void mergeIn(Consumer<S> filler) {
    String name = sourceOf(seat.number());
    store.delete(name);
    try (S source = open(name)) {
      filler.accept(source);
    }
    seat.enter(Phase.MERGE);
    store.merge(LIVE, List.of(name));
    seat.enter(Phase.OTHER);
  }

  /** Says yes about twice in a round. */
  final boolean isTimeToMerge() {
    return random.nextInt(ledger.kind().steps / 2) == 0;
  }

  static String sourceOf(int seat) {
    return "source-" + seat;
  }
}
