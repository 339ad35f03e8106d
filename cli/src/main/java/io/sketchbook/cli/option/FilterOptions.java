package io.sketchbook.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.sketchbook.FilterSpec;
import io.sketchbook.cli.console.Display;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that size a filter, which {@code dedupe} shares with {@code create}. */
public final class FilterOptions {
  private static final long DEFAULT_CAPACITY = 1_000_000;

  @Option(
      names = "--capacity",
      paramLabel = "KEYS",
      converter = Quantities.Count.class,
      description = "Distinct keys: in all, at first, or in one window. Default: 1M.")
  private @Nullable Long capacity;

  @Option(
      names = "--fpp",
      paramLabel = "RATE",
      converter = Quantities.Rate.class,
      description = "The rate of false positives, such as 0.01, 1%% or 1e-9.")
  public @Nullable Double fpp;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "Forget a key once it has not come for this long, such as 24h.")
  public @Nullable Duration window;

  public long capacity() {
    return requireNonNullElse(capacity, DEFAULT_CAPACITY);
  }

  public double fppOr(double otherwise) {
    return requireNonNullElse(fpp, otherwise);
  }

  /** Refuses an option that an existing filter does not meet, rather than ignore it. */
  public void requireMetBy(String name, FilterSpec<?> spec) {
    requireSame(name, spec, "--capacity", capacity, spec.capacity());
    requireSame(name, spec, "--fpp", fpp, spec.fpp());

    requireSame(name, spec, "--window", window, windowOf(spec));
  }

  /** Returns the time after which a filter of any kind forgets a key, or null if it never does. */
  public static @Nullable Duration windowOf(FilterSpec<?> spec) {
    return (Duration) spec.parameters().get("window");
  }

  private static void requireSame(
      String name,
      FilterSpec<?> spec,
      String option,
      @Nullable Object asked,
      @Nullable Object has) {
    if (asked != null && !asked.equals(has)) {
      throw new IllegalArgumentException(
          "'%s' is %s, which does not meet %s %s; drop the option, or use another name"
              .formatted(name, spec, option, Display.value(asked)));
    }
  }
}
