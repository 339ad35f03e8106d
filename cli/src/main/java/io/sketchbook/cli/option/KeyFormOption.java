package io.sketchbook.cli.option;

import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --keys}, of the commands that read or print keys. */
public final class KeyFormOption {
  public static final String NAME = "--keys";

  @Option(
      names = NAME,
      paramLabel = "text|long",
      description = "With long, keys are decimal numbers that stand for Java longs.")
  private @Nullable Form keys;

  /** Returns the form that the option gives, and refuses it if the sketch's keys have another. */
  public KeyForm formFor(Sketch sketch) {
    return Form.agreeingWith(sketch.keyForms(), keys, sketch.name(), "keys");
  }

  public KeyForm form() {
    return Form.of(keys);
  }

  /**
   * Refuses the option in a command that sees only the groups of a sketch, and none of its keys.
   */
  public void requireAbsentFor(KeyedHyperLogLog sketch) {
    if (keys != null) {
      throw new IllegalArgumentException(
          "'%s' is of kind keyed-hll, and answers for groups; use --groups in place of --keys"
              .formatted(sketch.name()));
    }
  }
}
