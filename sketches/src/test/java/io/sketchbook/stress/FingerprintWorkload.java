package io.sketchbook.stress;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;

/** Adds to a fingerprint set, which starts at its least size and is rebuilt twice in a round. */
class FingerprintWorkload extends FilterWorkload<FingerprintSet> {
  FingerprintWorkload(Seat seat) {
    super(seat, FingerprintSetSpec.of());
  }

  @Override
  void audit() {
    super.audit();
    auditWins();
  }

  /** Two keys of a round share a fingerprint about once in 10^8 rounds. */
  @Override
  final double mostKeysWithoutAWinner(long keys) {
    return 0;
  }
}
