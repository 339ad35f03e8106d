package io.sketchbook.cli.option;

import io.sketchbook.Sketch;
import io.sketchbook.SlidingSpec;
import io.sketchbook.cli.console.Display;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --last}, which asks a sliding sketch about the latest part of its window. */
public final class SpanOption {
  @Option(
      names = "--last",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "Of a sliding sketch, read only this much, such as 5m. Default: its window.")
  private @Nullable Duration last;

  /**
   * Returns the span to ask a sketch about, or nothing if the sketch does not slide. Refuses the
   * option if the sketch cannot answer for it.
   */
  public Optional<Duration> spanFor(Sketch sketch) {
    if (last == null) {
      return sketch.spec() instanceof SlidingSpec spec
          ? Optional.of(spec.window())
          : Optional.empty();
    }
    if (!(sketch.spec() instanceof SlidingSpec spec)) {
      throw new IllegalArgumentException(
          "'%s' is of kind %s; --last needs an hll, count-min or top-k created with --window"
              .formatted(sketch.name(), sketch.spec().kind()));
    }
    if (last.toMillis() < 1 || last.compareTo(spec.window()) > 0) {
      throw new IllegalArgumentException(
          "--last is %s, but must be above 0 and at most %s, the window of '%s'"
              .formatted(Display.value(last), Display.value(spec.window()), sketch.name()));
    }
    return Optional.of(last);
  }

  /** Does the same for sketches whose counts are summed, which must all cover the same time. */
  public Optional<Duration> commonSpanFor(List<? extends Sketch> sketches) {
    Sketch first = sketches.get(0);
    Optional<Duration> common = spanFor(first);
    for (Sketch other : sketches) {
      Optional<Duration> span = spanFor(other);
      if (!span.equals(common)) {
        throw new IllegalArgumentException(
            "'%s' counts %s, but '%s' counts %s; %s"
                .formatted(
                    first.name(),
                    describe(common),
                    other.name(),
                    describe(span),
                    span.isPresent() && common.isPresent()
                        ? "choose one span with --last"
                        : "ask them one at a time"));
      }
    }
    return common;
  }

  private static String describe(Optional<Duration> span) {
    return span.map(time -> "the last " + Display.value(time)).orElse("all time");
  }
}
