package io.sketchbook;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;

/** Refuses a merge, before it changes anything, by naming what differs and both values. */
final class Mergeability {
  private final SketchFile target;
  private final SketchFile source;

  private Mergeability(SketchFile target, SketchFile source) {
    this.target = target;
    this.source = source;
  }

  /** Requires the same kind and the same values of the named parameters. */
  static Mergeability require(Cells target, Cells source, String... parameters) {
    SketchSpec<?> ours = target.spec;
    SketchSpec<?> theirs = source.spec;
    Mergeability check = new Mergeability(target.file, source.file);
    check.same("kind", ours.kind(), theirs.kind());
    Map<String, Object> ourValues = ours.parameters();
    Map<String, Object> theirValues = theirs.parameters();
    for (String name : parameters) {
      check.same(name, requireNonNull(ourValues.get(name)), requireNonNull(theirValues.get(name)));
    }
    return check.same("seed", ours.seed(), theirs.seed());
  }

  Mergeability same(String property, Object ours, Object theirs) {
    if (!Objects.equals(ours, theirs)) {
      throw refusal(property + " is " + theirs + " in the source and " + ours + " in the target");
    }
    return this;
  }

  /** For kinds that count, where a source that is the target would count its own additions. */
  Mergeability distinctFiles() {
    if (target.identity.equals(source.identity)
        && target.directory.root().equals(source.directory.root())) {
      throw refusal("they are the same sketch");
    }
    return this;
  }

  IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException(
        "cannot merge " + source + " into " + target + ": " + cause);
  }
}
