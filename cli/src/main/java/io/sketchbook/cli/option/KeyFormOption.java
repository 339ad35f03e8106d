package io.sketchbook.cli.option;

import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --keys}, of the commands that read or print keys. */
public final class KeyFormOption {
  public static final String NAME = "--keys";

  @Option(
      names = NAME,
      paramLabel = "text|long",
      split = ",",
      hideParamSyntax = true,
      description =
          "With long, keys are decimal numbers that stand for Java longs. For a key of several parts, give one for each, as in text,long.")
  private List<Form> forms = new ArrayList<>();

  /** Returns the form that the option gives, and refuses it if the sketch's keys have another. */
  public KeyForm formFor(Sketch sketch) {
    return formAmong(sketch.keyForms(), sketch.name());
  }

  /** Does the same for anything of that name whose keys have these forms. */
  public KeyForm formAmong(Set<KeyForm> held, String name) {
    return Form.agreeingWith(held, ofWholeKey(), name, "keys");
  }

  public KeyForm form() {
    return Form.of(ofWholeKey());
  }

  /** Returns the form of each of this many parts of a key, or none if there is nothing to tell. */
  public List<KeyForm> partForms(int parts) {
    if (forms.size() != parts && !forms.isEmpty() && !forms.equals(List.of(Form.TEXT))) {
      throw new IllegalArgumentException(
          "--keys needs one form for each part of the key, and that has %d, not %d"
              .formatted(parts, forms.size()));
    }
    return forms.size() > 1 ? forms.stream().map(Form::of).toList() : List.of();
  }

  /** To a sketch, a key of several parts is bytes, as text is. */
  private @Nullable Form ofWholeKey() {
    return forms.size() > 1 ? Form.TEXT : forms.stream().findFirst().orElse(null);
  }

  /**
   * Refuses the option in a command that sees only the groups of a sketch, and none of its keys.
   */
  public void requireAbsentFor(KeyedHyperLogLog sketch) {
    if (!forms.isEmpty()) {
      throw new IllegalArgumentException(
          "'%s' is of kind keyed-hll, and answers for groups; use --groups in place of --keys"
              .formatted(sketch.name()));
    }
  }
}
