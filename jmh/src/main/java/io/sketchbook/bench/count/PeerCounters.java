package io.sketchbook.bench.count;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.HashRingSpec;
import io.sketchbook.format.KeyHash;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.util.sketch.CountMinSketch;

/** The peers that run on every Java. All live on the heap, and none is thread-safe. */
final class PeerCounters {
  private PeerCounters() {}

  /** hash4j's UltraLogLog: the same registers as Sketchbook's, fed by the same hash. */
  static final class Hash4j extends Counter {
    private final UltraLogLog sketch = UltraLogLog.create(PRECISION);

    @Override
    void add(long key) {
      sketch.add(KeyHash.of(key));
    }

    @Override
    void add(String key) {
      sketch.add(KeyHash.of(key));
    }
  }

  /** Spark's Count-Min. */
  static final class Spark extends Counter {
    private final CountMinSketch sketch;

    Spark(int width) {
      sketch = CountMinSketch.create(DEPTH, width, 1);
    }

    @Override
    void add(long key) {
      sketch.addLong(key);
    }

    @Override
    void add(String key) {
      sketch.addString(key);
    }

    @Override
    long query(long key) {
      return sketch.estimateCount(key);
    }

    @Override
    long query(String key) {
      return sketch.estimateCount(key);
    }
  }

  /** The textbook ring, with as many points as Sketchbook's and the same hash. */
  static final class TreeMapRing extends Counter {
    private final TreeMap<Long, String> points = new TreeMap<>();

    TreeMapRing(List<String> nodes) {
      for (String node : nodes) {
        for (int i = 0; i < HashRingSpec.DEFAULT_POINTS_PER_NODE; i++) {
          points.put(KeyHash.of(node + "#" + i), node);
        }
      }
    }

    @Override
    long query(long key) {
      return nodeFor(KeyHash.of(key)).length();
    }

    @Override
    long query(String key) {
      return nodeFor(KeyHash.of(key)).length();
    }

    private String nodeFor(long hash) {
      Map.Entry<Long, String> point = points.ceilingEntry(hash);
      return (point == null ? points.firstEntry() : point).getValue();
    }
  }

  /** A peer that threads can share, with its monitor taken for each key. */
  static final class Locked extends Counter {
    private final Counter peer;

    Locked(Counter peer) {
      this.peer = peer;
    }

    @Override
    synchronized void add(long key) {
      peer.add(key);
    }

    @Override
    synchronized void add(String key) {
      peer.add(key);
    }

    @Override
    synchronized long query(long key) {
      return peer.query(key);
    }

    @Override
    synchronized long query(String key) {
      return peer.query(key);
    }
  }
}
