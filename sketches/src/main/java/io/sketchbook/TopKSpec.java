package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.SlidingTopKLayout;
import io.sketchbook.format.internal.TopKLayout;
import java.time.Duration;
import java.util.Map;

/** The parameters of a {@link TopK}. */
public final class TopKSpec extends FrequencySpec<TopK> {
  private static final long serialVersionUID = 1L;

  private final TopKLayout layout;

  TopKSpec(TopKLayout layout) {
    this.layout = layout;
  }

  /**
   * Sizes a sketch for the k most frequent keys. The file takes about 60 KB for each of the k.
   *
   * @param k the number of keys to report, from 1 to 1,000,000
   * @return a spec for keys of up to 4,096 bytes, with 4 rows of 512 * max(k, 32) counters
   * @throws IllegalArgumentException if k is out of range
   */
  public static TopKSpec of(int k) {
    TopKLayout.requireK(k);
    return new TopKSpec(
        new TopKLayout(new CountMinLayout(0, 512L * Math.max(k, 32), 4, false), k, 4096));
  }

  /**
   * Returns a copy of this spec with another limit on the length of a key. By default most of the
   * file is room for keys, so a lower limit saves much space.
   *
   * @param bytes the length of the longest key, from 8 to 2<sup>20</sup>
   * @return the new spec
   * @throws IllegalArgumentException if the length is out of range
   */
  public TopKSpec withMaxKeyLength(int bytes) {
    return new TopKSpec(new TopKLayout(counts(), k(), bytes));
  }

  /**
   * Returns a copy of this spec with other dimensions for the Count-Min sketch that counts the
   * keys. A flatter distribution needs wider rows to tell its top keys apart.
   *
   * @param width the number of counters in each row
   * @param depth the number of rows, from 1 to 64
   * @return the new spec
   * @throws IllegalArgumentException if an argument is out of range, or the sketch would be too
   *     large
   */
  public TopKSpec withCounters(long width, int depth) {
    return with(new CountMinLayout(seed(), width, depth, false));
  }

  /**
   * Returns a copy of this spec with another seed, so that other keys share counters. Only sketches
   * with equal seeds can be merged.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public TopKSpec withSeed(long seed) {
    return with(new CountMinLayout(seed, width(), depth(), false));
  }

  /** {@return the most keys that {@link TopK#top} reports} */
  public int k() {
    return layout.k();
  }

  /** {@return the length in bytes of the longest key that the sketch accepts} */
  public int maxKeyLength() {
    return layout.maxKeyBytes();
  }

  /**
   * Returns the spec of a sketch that is like this one, but counts only the latest keys.
   *
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a spec with 10 slices, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if the window is out of range
   */
  public SlidingTopKSpec sliding(Duration window) {
    return new SlidingTopKSpec(new SlidingTopKLayout(layout, Windows.of(window)));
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
