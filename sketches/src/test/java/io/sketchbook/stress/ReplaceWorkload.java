package io.sketchbook.stress;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import java.util.concurrent.locks.LockSupport;

/** The rebuild of docs/rebuild.md, over and over, with the begun blocks as its database. */
final class ReplaceWorkload extends FilterWorkload<ScalableBloomFilter> {
  static final String STAGED = "staged";

  private static final ScalableBloomSpec SPEC = ScalableBloomSpec.of(8 * BLOCK, 1e-3);

  ReplaceWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void write(int step) {
    super.write(step);
    if (random.nextInt(4) == 0 && ledger.rebuilder.swap(0, 0, seat.number() + 1)) {
      rebuild();
      ledger.rebuilder.set(0, 0);
    }
    // Or the round would be over before the first rebuild is.
    LockSupport.parkNanos(1_000_000);
  }

  @Override
  void update(int block) {
    try {
      store.find(STAGED, ScalableBloomFilter.class).ifPresent(staged -> add(staged, block));
    } catch (NoSuchSketchException expected) {
      // That rebuild was given up, and the next has yet to scan.
    }
    add(sketch, block);
  }

  private void rebuild() {
    store.delete(STAGED);
    try (ScalableBloomFilter staged = open(STAGED)) {
      for (int block : blocksIn(ledger.begun)) {
        add(staged, block);
      }
    }
    seat.enter(Phase.REPLACEMENT);
    store.replace(LIVE, STAGED);
    seat.enter(Phase.OTHER);
  }
}
