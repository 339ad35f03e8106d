package io.sketchbook.cli.option;

import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --keys}, of the commands that read or print keys. */
public final class KeyFormOption {
  enum Keys {
    TEXT,
    LONG;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--keys",
      paramLabel = "text|long",
      description = "With long, keys are decimal numbers that stand for Java longs.")
  private @Nullable Keys keys;

  /**
   * Returns the form that the option gives, and refuses it if the sketch's keys have another. The
   * text 42 is not the long 42, so keys of the wrong form would all seem absent.
   */
  public KeyForm formFor(Sketch sketch) {
    String name = sketch.name();
    Set<KeyForm> held = sketch.keyForms();
    if (keys == null && held.contains(KeyForm.LONG)) {
      throw new IllegalArgumentException(
          held.size() == 1
              ? "'" + name + "' holds long keys; add --keys long"
              : "'" + name + "' holds long keys and others; choose --keys long or --keys text");
    }
    if (form().conflictsWith(held)) {
      throw new IllegalArgumentException(
          keys == Keys.LONG
              ? "'" + name + "' holds only text keys; drop --keys long"
              : "'" + name + "' holds only long keys; use --keys long");
    }
    return form();
  }

  public KeyForm form() {
    return keys == Keys.LONG ? KeyForm.LONG : KeyForm.BYTES;
  }
}
