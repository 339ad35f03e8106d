package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.TopKLayout;
import java.util.Map;

/** The parameters of a {@link TopK}. */
public final class TopKSpec extends FrequencySpec<TopK> {
  private static final long serialVersionUID = 1L;

  private final TopKLayout layout;

  TopKSpec(TopKLayout layout) {
    this.layout = layout;
  }

  /** Sizes a sketch for the k most frequent keys of up to 4,096 bytes, in about 60 KB for each. */
  public static TopKSpec of(int k) {
    TopKLayout.requireK(k);
    return new TopKSpec(
        new TopKLayout(new CountMinLayout(0, 512L * Math.max(k, 32), 4, false), k, 4096));
  }

  /** Sets the longest key in bytes, from 8 to 2<sup>20</sup>. Most of the file is room for keys. */
  public TopKSpec withMaxKeyLength(int bytes) {
    return new TopKSpec(new TopKLayout(counts(), k(), bytes));
  }

  /** Sets the counters. A flatter distribution needs wider rows to tell its top keys apart. */
  public TopKSpec withCounters(long width, int depth) {
    return with(new CountMinLayout(seed(), width, depth, false));
  }

  /** Returns a spec in which other keys collide. Only equal seeds can be merged. */
  public TopKSpec withSeed(long seed) {
    return with(new CountMinLayout(seed, width(), depth(), false));
  }

  /** Returns how many keys the sketch reports. */
  public int k() {
    return layout.k();
  }

  /** Returns the length of the longest key that it takes, in bytes. */
  public int maxKeyLength() {
    return layout.maxKeyBytes();
  }

  @Override
  public KeyBatch newBatch(int capacity) {
    return new KeyBatch(capacity, maxKeyLength());
  }

  @Override
  TopKLayout layout() {
    return layout;
  }

  @Override
  CountMinLayout counts() {
    return layout.counts();
  }

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("k", k());
    parameters.put("maxKeyLength", maxKeyLength());
    super.describe(parameters);
  }

  private TopKSpec with(CountMinLayout counts) {
    return new TopKSpec(new TopKLayout(counts, k(), maxKeyLength()));
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof TopKSpec asked
        && super.meets(request)
        && k() >= asked.k()
        && maxKeyLength() >= asked.maxKeyLength();
  }
}
