package io.sketchbook.stress;

import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;

/** Plain or conservative updates. Some keys share counters, but most have one to themselves. */
final class CountMinWorkload extends FrequencyWorkload<CountMin> {
  static final CountMinSpec PLAIN = CountMinSpec.ofSize(2048, 4);

  CountMinWorkload(Seat seat, CountMinSpec spec) {
    super(seat, spec);
  }

  /** A conservative add that starts over may count again, but only within the stated error. */
  @Override
  double allowedExcess(long total) {
    return sketch.spec().isConservative() ? sketch.spec().epsilon() * total : 0;
  }

  @Override
  void update(int block, int weight) {
    if (sketch.spec().isConservative()) {
      add(sketch, block, weight);
    } else {
      super.update(block, weight);
    }
  }
}
