package io.sketchbook.bench.count;

import java.lang.foreign.Arena;
import org.apache.datasketches.count.CountMinSketch;
import org.apache.datasketches.frequencies.FrequentItemsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;

/** The peers from DataSketches. None is thread-safe. */
final class DataSketchesCounters {
  private DataSketchesCounters() {}

  /** HLL_8, off the heap. */
  static final class Hll extends Counter {
    private final HllSketch sketch;

    Hll() {
      int bytes = HllSketch.getMaxUpdatableSerializationBytes(PRECISION, TgtHllType.HLL_8);
      sketch =
          new HllSketch(PRECISION, TgtHllType.HLL_8, Arena.global().allocate(bytes, Long.BYTES));
    }

    @Override
    void add(long key) {
      sketch.update(key);
    }

    @Override
    void add(String key) {
      sketch.update(key);
    }
  }

  /** Count-Min, on the heap. */
  static final class CountMin extends Counter {
    private final CountMinSketch sketch;

    /** By reflection, since it has no public constructor or factory. */
    CountMin(int width) throws ReflectiveOperationException {
      var constructor =
          CountMinSketch.class.getDeclaredConstructor(byte.class, int.class, long.class);
      constructor.setAccessible(true);
      sketch = constructor.newInstance((byte) DEPTH, width, 1L);
    }

    @Override
    void add(long key) {
      sketch.update(key, 1);
    }

    @Override
    void add(String key) {
      sketch.update(key, 1);
    }

    @Override
    long query(long key) {
      return sketch.getEstimate(key);
    }

    @Override
    long query(String key) {
      return sketch.getEstimate(key);
    }
  }

  /** Frequent items, on the heap, with a map that brings its error near that of our top-K. */
  static final class FrequentItems extends Counter {
    private final FrequentItemsSketch<String> sketch;

    FrequentItems(int k) {
      sketch = new FrequentItemsSketch<>(Integer.highestOneBit(k) * 1024);
    }

    @Override
    void add(String key) {
      sketch.update(key);
    }

    @Override
    long query(String key) {
      return sketch.getEstimate(key);
    }
  }
}
