package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.frequency.SlidingCountsKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Count-Min sketch of the latest adds, such as the requests of each address in the last minute.
 * Get one from {@link SketchStore#slidingCountMin}.
 *
 * <pre>{@code
 * if (requests.add(address) > 100) { refuse(); }
 * }</pre>
 */
public final class SlidingCountMin extends SlidingFrequencySketch {
  SlidingCountMin(Handle handle) {
    super(handle);
  }

  @Override
  public SlidingCountMinSpec spec() {
    return (SlidingCountMinSpec) read(Kinds::specOf);
  }

  /**
   * Adds to the count of a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative
   */
  public long addHash(long hash, long count) {
    return count(hash, count, StateWord.HASHED_KEYS, KeyBytes.LONG, 0, 0);
  }

  @Override
  SlidingCountsKernel ownKind(Kernel kernel) {
    return (SlidingCountsKernel) kernel;
  }
}
