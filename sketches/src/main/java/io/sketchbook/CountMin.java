package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.frequency.CountMinKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;

/**
 * Estimates how often each key was added. With plain updates, adds from any number of processes
 * give exactly the counters of one thread.
 */
public final class CountMin extends FrequencySketch {
  CountMin(Handle handle) {
    super(handle);
  }

  @Override
  public CountMinSpec spec() {
    return (CountMinSpec) read(Kinds::specOf);
  }

  /** Counts a key that {@link KeyHash} has hashed, and returns its estimate. */
  public long addHash(long hash, long count) {
    return count(hash, count, StateWord.HASHED_KEYS, KeyBytes.LONG, 0, 0);
  }

  /**
   * Adds the counts of another sketch to these, so merging twice counts twice. A conservative
   * sketch can be the source of a merge, but not the target.
   *
   * @throws IllegalArgumentException if they differ in width, depth or seed
   */
  public void merge(CountMin other) {
    mergeFrom(other);
  }

  @Override
  CountMinKernel ownKind(Kernel kernel) {
    return (CountMinKernel) kernel;
  }
}
