package io.sketchbook.stress;

import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;

/** Starts with room for one block, so that the filter grows all through the round. */
final class ScalableWorkload extends FilterWorkload<ScalableBloomFilter> {
  private static final ScalableBloomSpec SPEC =
      ScalableBloomSpec.of(BLOCK, 1e-3).withGrowthFactor(2);

  ScalableWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void audit() {
    super.audit();
    auditWins();
  }
}
