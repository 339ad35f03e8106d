package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;

/**
 * Estimates how often each key was added. With plain updates, adds from any number of processes
 * give exactly the counters of one thread.
 */
public final class CountMin extends FrequencySketch {
  CountMin(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public CountMinSpec spec() {
    return (CountMinSpec) read(cells -> cells.spec);
  }

  /** Counts a key that {@link KeyHash} has hashed, and returns its estimate. */
  public long addHash(long hash, long count) {
    return count(hash, count, StateWord.HASHED_KEYS, null, 0, 0);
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
  CountMinCells narrow(Cells cells) {
    return (CountMinCells) cells;
  }
}
