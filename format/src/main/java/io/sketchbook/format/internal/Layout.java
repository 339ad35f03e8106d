package io.sketchbook.format.internal;

import java.io.Serializable;

/**
 * The parameters of one sketch, which fix where everything lies in its file. Each kind has a record
 * whose constructor refuses impossible values, so a layout that exists is valid.
 */
public interface Layout extends Serializable {
  /** 32 TiB: far above real use, and far below where offsets or address space would run out. */
  long MAX_BYTES = 1L << 45;

  Kind kind();

  long seed();

  /** Returns the length of a new file, its header included. */
  long byteSize();

  /** Says whether the file may become longer than {@link #byteSize}. */
  default boolean grows() {
    return false;
  }

  /** Says whether the sketch keeps named groups in space that it allocates within its file. */
  default boolean hasHeap() {
    return false;
  }

  /** Says whether the sketch changes its size by moving, key by key, into a successor file. */
  default boolean hasSuccessors() {
    return false;
  }

  /** Says whether an intact rotation word is one that this layout can have. */
  default boolean allowsRotation(long word) {
    return word == CheckedWord.ZERO;
  }

  /** Returns this layout as a limits word changes it, or throws if it can have no such word. */
  default Layout withLimitsWord(long word) {
    Require.inRange("the limits word", word, 0, 0);
    return this;
  }

  /** Returns what this layout can be merged with; by default, nothing. */
  default MergeRule mergeRule() {
    return MergeRule.none(this);
  }

  /** Writes the seed, then the parameters. */
  void write(Fields fields);
}
