package io.sketchbook;

import io.sketchbook.format.internal.StateWord;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The form in which keys were given to a sketch, as {@link Sketch#keyForms} and {@link
 * ImmutableFilter#keyForms} report it. The form matters because the number 42 and the string "42"
 * are different keys.
 */
public enum KeyForm {
  /** Strings, UUIDs, arrays, buffers, and every {@link Key} other than a single number. */
  BYTES(StateWord.BYTE_KEYS),
  /** Numbers: {@code long} values, or a {@link Key} whose only part is one. */
  LONG(StateWord.LONG_KEYS),
  /** Hashes, of keys whose form the sketch never saw. */
  HASH(StateWord.HASHED_KEYS);

  final int flag;

  KeyForm(int flag) {
    this.flag = flag;
  }

  /** Returns the forms whose flags pass a test. */
  static Set<KeyForm> withFlags(IntPredicate isSet) {
    Set<KeyForm> forms = EnumSet.allOf(KeyForm.class);
    forms.removeIf(form -> !isSet.test(form.flag));
    return forms;
  }

  /**
   * Tests whether keys of this form would all seem absent from a sketch, because its keys were
   * added in another form.
   *
   * @param held the sketch's {@link Sketch#keyForms}
   * @return true if the sketch has keys, and none can be of this form. A hash may be of any form,
   *     so it never conflicts
   */
  public boolean conflictsWith(Set<KeyForm> held) {
    return this != HASH && !held.isEmpty() && !held.contains(this) && !held.contains(HASH);
  }
}
