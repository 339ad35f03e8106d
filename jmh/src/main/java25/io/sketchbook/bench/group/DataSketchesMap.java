package io.sketchbook.bench.group;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;

/** DataSketches' fastest HyperLogLog, HLL_8, in a map that threads can share. */
final class DataSketchesMap implements SketchMap {
  private final int precision;
  private Map<String, HllSketch> sketches = new ConcurrentHashMap<>();

  DataSketchesMap(int precision) {
    this.precision = precision;
  }

  @Override
  public void addAll(String[] groups, String[] keys) {
    for (int i = 0; i < groups.length; i++) {
      HllSketch sketch =
          sketches.computeIfAbsent(groups[i], group -> new HllSketch(precision, TgtHllType.HLL_8));
      synchronized (sketch) {
        sketch.update(keys[i]);
      }
    }
  }

  @Override
  public void clear() {
    sketches = new ConcurrentHashMap<>();
  }
}
