package io.sketchbook;

import io.sketchbook.format.internal.StateWord;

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
}
