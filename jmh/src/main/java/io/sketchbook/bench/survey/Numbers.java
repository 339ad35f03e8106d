package io.sketchbook.bench.survey;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Keys;
import java.util.function.ToIntFunction;

/** The {@code long} keys with a range of indexes. */
record Numbers(long from, long count) {
  void addEachTo(KeySetSketch sketch) {
    for (long index = from; index < from + count; index++) {
      sketch.add(Keys.number(index));
    }
  }

  void addTo(KeySetSketch sketch) {
    inBatches(sketch.newBatch(Block.BATCH), sketch::addAll);
  }

  void countIn(FrequencySketch sketch) {
    for (long index = from; index < from + count; index++) {
      sketch.add(Keys.number(index));
    }
  }

  long foundIn(MembershipFilter filter) {
    boolean[] results = new boolean[Block.BATCH];
    return inBatches(filter.newBatch(Block.BATCH), batch -> filter.mightContainAll(batch, results));
  }

  private long inBatches(KeyBatch batch, ToIntFunction<KeyBatch> call) {
    long sum = 0;
    for (long index = from, end = from + count; index < end; ) {
      batch.clear();
      while (index < end && !batch.isFull()) {
        batch.add(Keys.number(index++));
      }
      sum += call.applyAsInt(batch);
    }
    return sum;
  }
}
