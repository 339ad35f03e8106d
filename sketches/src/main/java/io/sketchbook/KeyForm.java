package io.sketchbook;

import io.sketchbook.format.internal.StateWord;
import java.util.Set;

/** How keys were given to a sketch. The number 42 and the text "42" are different keys. */
public enum KeyForm {
  /** As strings, arrays or buffers. */
  BYTES(StateWord.BYTE_KEYS),
  /** As {@code long} values. */
  LONG(StateWord.LONG_KEYS),
  /** As hashes, of keys whose form the sketch never saw. */
  HASH(StateWord.HASHED_KEYS);

  final int flag;

  KeyForm(int flag) {
    this.flag = flag;
  }

  /**
   * Says whether a sketch has keys, but none that could be of this form, so that all keys of this
   * form would seem absent.
   *
   * @param held the sketch's {@link Sketch#keyForms}
   */
  public boolean conflictsWith(Set<KeyForm> held) {
    return this != HASH && !held.isEmpty() && !held.contains(this) && !held.contains(HASH);
  }
}
