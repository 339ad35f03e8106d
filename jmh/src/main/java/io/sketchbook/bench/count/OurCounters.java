package io.sketchbook.bench.count;

import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.bench.keys.Block;

/** Sketchbook's sketches, through the public API. */
final class OurCounters {
  private OurCounters() {}

  /** HyperLogLog, plain or sliding. */
  static final class Distinct extends Counter {
    private final KeySetSketch sketch;

    Distinct(KeySetSketch sketch) {
      this.sketch = sketch;
    }

    @Override
    void add(long key) {
      sketch.add(key);
    }

    @Override
    void add(String key) {
      sketch.add(key);
    }

    @Override
    KeyBatch newBatch() {
      return sketch.newBatch(Block.BATCH);
    }

    @Override
    void addAll(KeyBatch batch) {
      sketch.addAll(batch);
    }
  }

  /** Count-Min or top-K, of any kind. */
  static final class Frequencies extends Counter {
    private final FrequencySketch sketch;

    Frequencies(FrequencySketch sketch) {
      this.sketch = sketch;
    }

    @Override
    void add(long key) {
      sketch.add(key);
    }

    @Override
    void add(String key) {
      sketch.add(key);
    }

    @Override
    long query(long key) {
      return sketch.estimate(key);
    }

    @Override
    long query(String key) {
      return sketch.estimate(key);
    }

    @Override
    KeyBatch newBatch() {
      return sketch.newBatch(Block.BATCH);
    }

    @Override
    void addAll(KeyBatch batch) {
      sketch.addAll(batch);
    }

    @Override
    void queryAll(KeyBatch batch, long[] results) {
      sketch.estimateAll(batch, results);
    }
  }

  /** The hash ring. */
  static final class Ring extends Counter {
    private final HashRing sketch;

    Ring(HashRing sketch) {
      this.sketch = sketch;
    }

    @Override
    long query(long key) {
      return sketch.nodeFor(key).length();
    }

    @Override
    long query(String key) {
      return sketch.nodeFor(key).length();
    }
  }
}
