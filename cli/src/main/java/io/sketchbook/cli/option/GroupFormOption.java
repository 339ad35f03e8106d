package io.sketchbook.cli.option;

import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --groups}, of the commands that read or print the names of groups. */
public final class GroupFormOption {
  public static final String NAME = "--groups";

  @Option(
      names = NAME,
      paramLabel = "text|long",
      description = "keyed-hll: with long, groups are decimal numbers that stand for Java longs.")
  private @Nullable Form groups;

  /** Returns the form that the option gives, and refuses it if the sketch's groups have another. */
  public KeyForm formFor(KeyedHyperLogLog sketch) {
    return Form.agreeingWith(sketch.groupForms(), groups, sketch.name(), "groups");
  }

  public KeyForm form() {
    return Form.of(groups);
  }

  /** Refuses the option for a sketch that has no groups. */
  public void requireAbsentFor(Sketch sketch) {
    if (groups != null) {
      throw new IllegalArgumentException(
          "'%s' is of kind %s; --groups needs a keyed-hll"
              .formatted(sketch.name(), sketch.spec().kind()));
    }
  }
}
