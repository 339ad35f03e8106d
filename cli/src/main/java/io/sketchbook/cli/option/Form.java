package io.sketchbook.cli.option;

import io.sketchbook.KeyForm;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of {@code --keys} and {@code --groups}. */
enum Form {
  TEXT,
  LONG;

  static KeyForm of(@Nullable Form given) {
    return given == LONG ? KeyForm.LONG : KeyForm.BYTES;
  }

  /**
   * Returns the form that an option gives, and refuses it if a sketch holds another. The text 42 is
   * not the long 42, so values of the wrong form would all seem absent.
   *
   * @param noun "keys" or "groups", which is also the name of the option
   */
  static KeyForm agreeingWith(Set<KeyForm> held, @Nullable Form given, String sketch, String noun) {
    String refusal;
    if (given == null && held.contains(KeyForm.LONG)) {
      refusal =
          held.size() == 1
              ? "'%1$s' holds long %2$s; add --%2$s long"
              : "'%1$s' holds long %2$s and others; choose --%2$s long or --%2$s text";
    } else if (of(given).conflictsWith(held)) {
      refusal =
          given == LONG
              ? "'%1$s' holds only text %2$s; drop --%2$s long"
              : "'%1$s' holds only long %2$s; use --%2$s long";
    } else {
      return of(given);
    }
    throw new IllegalArgumentException(refusal.formatted(sketch, noun));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
