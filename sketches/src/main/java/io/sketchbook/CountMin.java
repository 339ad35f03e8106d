package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.frequency.CountMinKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * A Count-Min sketch, which estimates how often each key was added, and never too low. Get one from
 * {@link SketchStore#countMin}. Unless it is conservative, adds from any number of processes give
 * exactly the counters that one thread would.
 */
public final class CountMin extends FrequencySketch {
  CountMin(Handle handle) {
    super(handle);
  }

  @Override
  public CountMinSpec spec() {
    return (CountMinSpec) read(Kinds::specOf);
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

  /**
   * Adds the counts of another sketch to this one, so merging twice counts twice.
   *
   * @param other a sketch of any store, conservative or not, which is not changed
   * @throws IllegalArgumentException if this sketch is conservative, or the two differ in width,
   *     depth or seed, or are the same sketch
   * @throws NoSuchSketchException if either sketch was deleted
   * @throws UnsupportedOperationException if this sketch's store is read-only
   */
  public void merge(CountMin other) {
    mergeFrom(other);
  }

  @Override
  CountMinKernel ownKind(Kernel kernel) {
    return (CountMinKernel) kernel;
  }
}
