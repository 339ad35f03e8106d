package io.sketchbook.stress;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import java.time.Duration;

/** Every step is a millisecond on the shared clock, so the filter rotates every 16 steps. */
final class ExpiringWorkload extends FilterWorkload<ExpiringBloomFilter> {
  private static final int WINDOW = 32;

  // A paused wiper prolongs a generation for any number of steps, so it may overfill.
  private static final ExpiringBloomSpec SPEC =
      ExpiringBloomSpec.of(100_000, 1e-3, Duration.ofMillis(WINDOW)).allowingOverfill();

  ExpiringWorkload(Seat seat) {
    super(seat, SPEC);
  }

  /** No add of a block starts before the clock has passed the block's number. */
  @Override
  boolean mayHaveExpired(int block) {
    return ledger.steps.get(0) > block + WINDOW;
  }
}
