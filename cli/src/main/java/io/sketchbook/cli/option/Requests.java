package io.sketchbook.cli.option;

import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchSpec;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a sketch that exists will do for what a command asks. A larger or more accurate
 * one will, so that a script goes on working after its sketch was replaced or its limits were set.
 */
public final class Requests {
  /** The parameters that {@code set} changes. A command's values count only for a new filter. */
  private static final Set<String> LIMITS = Set.of("maxSize", "overfill");

  private Requests() {}

  /**
   * Says whether a sketch meets the value that was asked for one of its {@link
   * SketchSpec#parameters}, or for its {@code size}.
   */
  public static boolean isMet(SketchSpec<?> spec, String parameter, Object asked) {
    Map<String, Object> has = spec.parameters();
    return switch (parameter) {
      case "capacity", "sizeHint" -> grows(spec) || isAtLeast(has.get(parameter), asked);
      case "generations",
          "slices",
          "growthFactor",
          "precision",
          "width",
          "depth",
          "k",
          "maxKeyLength" ->
          isAtLeast(has.get(parameter), asked);
      case "size" -> isAtLeast(spec.sizeInBytes(), asked);
      case "fpp" -> spec instanceof FilterSpec<?> filter && isAtLeast(asked, filter.fpp());
      default -> LIMITS.contains(parameter) || asked.equals(has.get(parameter));
    };
  }

  /** Says whether a sketch has each limit that another spec names. */
  public static boolean hasLimitsOf(SketchSpec<?> spec, SketchSpec<?> asked) {
    return asked.parameters().entrySet().stream()
        .filter(parameter -> LIMITS.contains(parameter.getKey()))
        .allMatch(spec.parameters().entrySet()::contains);
  }

  /** Says whether two sketches forget keys by the same rule, or both never do. */
  public static boolean forgetsAlike(SketchSpec<?> spec, SketchSpec<?> asked) {
    return Stream.of("window", "renews")
        .allMatch(
            rule -> Objects.equals(spec.parameters().get(rule), asked.parameters().get(rule)));
  }

  private static boolean grows(SketchSpec<?> spec) {
    return spec instanceof FingerprintSetSpec || spec instanceof ScalableBloomSpec;
  }

  private static boolean isAtLeast(@Nullable Object value, @Nullable Object bound) {
    return value instanceof Number number
        && bound instanceof Number least
        && number.doubleValue() >= least.doubleValue();
  }
}
