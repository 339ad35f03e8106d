package io.sketchbook.cli.kind;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.cli.option.Requests;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments of {@code create} and {@code plan}: a kind of sketch, and its options. */
public final class SpecArguments {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "KIND",
      converter = SketchKind.Converter.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  private SketchKind kind;

  @Mixin private KindOptions options;

  /** Returns the spec that the arguments describe, and refuses an option of another kind. */
  public SketchSpec<?> spec() {
    for (OptionSpec given : command.commandLine().getParseResult().matchedOptions()) {
      if (kind.lacks(given.longestName())) {
        throw new IllegalArgumentException(kind.refusalOf(given.longestName()));
      }
    }
    return kind.spec(options);
  }

  /** Says whether a sketch that exists does all that the arguments' spec would. */
  public boolean isMetBy(SketchSpec<?> present, SketchSpec<?> spec) {
    Map<String, Object> asked = new HashMap<>(spec.parameters());
    if (options.size != null) {
      asked.remove("fpp"); // It only follows from the size.
      asked.put("size", spec.sizeInBytes());
    }
    return present.kind().equals(spec.kind())
        && Requests.forgetsAlike(present, spec)
        && asked.entrySet().stream()
            .allMatch(entry -> Requests.isMet(present, entry.getKey(), entry.getValue()));
  }

  /** Refuses a sketch that the library has opened for a spec, but that is not what was typed. */
  public void requireMetBy(Sketch sketch, SketchSpec<?> spec) {
    kind.requireAsAsked(sketch, spec);
  }
}
