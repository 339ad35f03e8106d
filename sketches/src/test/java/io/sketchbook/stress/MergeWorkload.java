package io.sketchbook.stress;

import io.sketchbook.CountMin;

/** Writers let go of the target before they merge, so that a merge may go into a copy of it. */
final class MergeWorkload extends FrequencyWorkload<CountMin> {
  MergeWorkload(Seat seat) {
    super(seat, CountMinWorkload.PLAIN);
  }

  @Override
  void update(int block, int weight) {
    if (random.nextInt(4) == 0) {
      add(sketch, block, weight);
    } else {
      sketch.close();
      mergeIn(source -> add(source, block, weight));
      sketch = open(LIVE);
    }
  }
}
