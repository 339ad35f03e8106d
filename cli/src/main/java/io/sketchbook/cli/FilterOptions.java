package io.sketchbook.cli;

import static java.util.Objects.requireNonNullElse;

import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FilterSpec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that size a filter, which {@code dedupe} shares with {@code create}. */
final class FilterOptions {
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
  @Nullable Double fpp;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "Forget a key once it has not come for this long, such as 24h.")
  @Nullable Duration window;

  long capacity() {
    return requireNonNullElse(capacity, DEFAULT_CAPACITY);
  }

  double fppOr(double otherwise) {
    return requireNonNullElse(fpp, otherwise);
  }

  /** Refuses an option that a filter which exists does not meet, rather than ignore it. */
  void requireMetBy(String name, FilterSpec<?> spec) {
    requireSame(name, spec, "--capacity", capacity, spec.capacity());
    requireSame(name, spec, "--fpp", fpp, spec.fpp());
    Duration held = spec instanceof ExpiringBloomSpec expiring ? expiring.window() : null;
    requireSame(name, spec, "--window", window, held);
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
