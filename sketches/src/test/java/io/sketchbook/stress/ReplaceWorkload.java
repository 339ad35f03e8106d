package io.sketchbook.stress;

import io.sketchbook.MembershipFilter;
import io.sketchbook.Rebuilder;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import java.util.concurrent.locks.LockSupport;

/** The rebuild of docs/rebuild.md, over and over, with the acknowledged blocks as its database. */
final class ReplaceWorkload extends FilterWorkload<ScalableBloomFilter> {
  static final String STAGED = LIVE + ".staged";

  private static final ScalableBloomSpec SPEC = ScalableBloomSpec.of(8 * BLOCK, 1e-3);

  ReplaceWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void write(int step) {
    int block = blockOf(step);
    ledger.begun.getAndAdd(block, 1);
    update(block);
    // The ledger only keeps the writers from all queueing up to rebuild.
    if (random.nextInt(4) == 0 && ledger.rebuilder.swap(0, 0, seat.number() + 1)) {
      seat.enter(Phase.CREATION);
      Rebuilder.of(store, LIVE).rebuild(SPEC, this::scan);
      seat.enter(Phase.OTHER);
      ledger.rebuilder.set(0, 0);
    }
    // Or the round would be over before the first rebuild is.
    LockSupport.parkNanos(1_000_000);
  }

  /** Acknowledging the block is the commit. */
  @Override
  void update(int block) {
    try (Rebuilder.Insert insert = Rebuilder.of(store, LIVE).beginInsert()) {
      seat.enter(Phase.UPDATE);
      ask(
          block,
          key -> {
            insert.add(key);
            return true;
          },
          (keys, answers) -> {
            insert.addAll(keys);
            return keys.size();
          });
      seat.leave(ledger.updates, BLOCK);
      ledger.acknowledged.getAndAdd(block, 1);
      insert.committed();
    }
  }

  private void scan(MembershipFilter staged) {
    for (int block : blocksIn(ledger.acknowledged)) {
      add((ScalableBloomFilter) staged, block);
    }
    seat.enter(Phase.REPLACEMENT);
  }
}
