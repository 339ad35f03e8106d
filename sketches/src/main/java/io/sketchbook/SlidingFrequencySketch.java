package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.internal.frequency.SlidingCountsKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.time.Duration;

/**
 * Estimates how often each key was added in the last minute, or in any other window: a {@link
 * SlidingCountMin} or a {@link SlidingTopK}. Calls without a span, {@code add} among them, answer
 * for the whole window.
 *
 * <p>An estimate is the one that the plain kind would give for the adds of the time that it covers:
 * at least the span that is asked for, and at most {@linkplain SlidingSpec one slice} more. Nothing
 * has to run for adds to be forgotten. A counter takes weights of 8 billion a second, and up to
 * 10<sup>13</sup> a slice; beyond that it reads {@link Long#MAX_VALUE} until the slice has passed.
 */
public abstract class SlidingFrequencySketch extends FrequencySketch {
  SlidingFrequencySketch(Handle handle) {
    super(handle);
  }

  /**
   * Estimates how often a key was added in the latest part of the window.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate, which is never too low
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public final long estimate(String key, Duration span) {
    return estimateHash(KeyHash.of(key), span);
  }

  /**
   * Estimates how often a key was added in the latest part of the window.
   *
   * @param key the number, taken as 8 little-endian bytes
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate, which is never too low
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public final long estimate(long key, Duration span) {
    return estimateHash(KeyHash.of(key), span);
  }

  /**
   * Estimates how often a key was added in the latest part of the window.
   *
   * @param key the key's parts
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate, which is never too low
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public final long estimate(Key key, Duration span) {
    return estimateHash(Key.hashOf(key), span);
  }

  /**
   * Estimates how often a key was added in the latest part of the window.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} for a key of any form
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the estimate, which is never too low
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public final long estimateHash(long hash, Duration span) {
    return handle.query(
        (kernel, last, key) -> counts(kernel).estimate(key, millisOf(last, kernel)), span, hash);
  }

  /**
   * Estimates how often each key of a batch was added in the latest part of the window.
   *
   * @param batch the keys, which stay in the batch
   * @param results receives, at each key's index, its estimate
   * @param span how far to look back, which is rounded up by at most one slice
   * @throws IllegalArgumentException if results is shorter than the batch, or the span is not
   *     positive, or is longer than the window
   */
  public final void estimateAll(KeyBatch batch, long[] results, Duration span) {
    batch.keys.begin(results.length);
    batch.keys.spanMillis = Windows.millis(span);
    handle.queryAll(
        (kernel, keys, out) -> counts(kernel).estimateAll(keys, out, keys.spanMillis),
        batch.keys,
        results);
  }

  /**
   * Sums all counts in the latest part of the window. This reads one row of the sketch.
   *
   * @param span how far to look back, which is rounded up by at most one slice
   * @return the exact sum
   * @throws IllegalArgumentException if the span is not positive, or is longer than the window
   */
  public final long total(Duration span) {
    return read(kernel -> counts(kernel).total(millisOf(span, kernel)));
  }

  static long millisOf(Duration span, Kernel kernel) {
    return counts(kernel).slices.checked(Windows.millis(span));
  }

  private static SlidingCountsKernel counts(Kernel kernel) {
    return (SlidingCountsKernel) kernel;
  }
}
