package io.sketchbook.stress;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import java.time.Duration;

/** Every step is a millisecond on the shared clock, so expired keys fill table after table. */
final class TimeToLiveWorkload extends FilterWorkload<FingerprintSet> {
  private static final int TIME_TO_LIVE = 120;

  TimeToLiveWorkload(Seat seat) {
    super(seat, FingerprintSetSpec.of(Duration.ofMillis(TIME_TO_LIVE)));
  }

  /** No add of a block starts before the clock has passed the block's number. */
  @Override
  boolean mayHaveExpired(int block) {
    return ledger.steps.get(0) > block + TIME_TO_LIVE;
  }
}
