package io.sketchbook.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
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
      description =
          "Distinct keys: in all, at first, or in one window. Default: 1M; a fingerprint-set needs none.")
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
      description = "Remember only what came in this much time, such as 24h.")
  public @Nullable Duration window;

  public long capacity() {
    return requireNonNullElse(capacity, DEFAULT_CAPACITY);
  }

  public double fppOr(double otherwise) {
    return requireNonNullElse(fpp, otherwise);
  }

  /** Returns a set whose time to live is the window, and whose size hint is the capacity. */
  public FingerprintSetSpec fingerprintSet() {
    FingerprintSetSpec spec =
        window == null ? FingerprintSetSpec.of() : FingerprintSetSpec.of(window);
    return capacity == null ? spec : spec.withSizeHint(capacity);
  }

  /** Refuses an option that an existing filter does not meet, rather than ignore it. */
  public void requireMetBy(String name, FilterSpec<?> spec) {
    requireMet(name, spec, "capacity", capacity);
    requireMet(name, spec, "fpp", fpp);
    requireMet(name, spec, "window", window);
  }

  private static void requireMet(
      String name, FilterSpec<?> spec, String parameter, @Nullable Object asked) {
    if (asked != null && !Requests.isMet(spec, parameter, asked)) {
      throw new IllegalArgumentException(
          "'%s' is %s, which does not meet --%s %s; drop the option, or use another name"
              .formatted(name, spec, parameter, Display.value(asked)));
    }
  }
}
