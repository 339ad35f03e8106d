package io.sketchbook.cli.kind;

import static java.util.Objects.requireNonNullElse;

import io.sketchbook.CountMinSpec;
import io.sketchbook.TopKSpec;
import io.sketchbook.cli.option.Quantities;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a count-min or a top-k, and the specs that they make. */
final class FrequencyOptions {
  private static final double DEFAULT_EPSILON = 1e-4;
  private static final double DEFAULT_DELTA = 0.01;

  @Option(
      names = "--epsilon",
      paramLabel = "RATE",
      converter = Quantities.Rate.class,
      description = "count-min: the error, as a share of the total. Default: 0.01%%.")
  private @Nullable Double epsilon;

  @Option(
      names = "--delta",
      paramLabel = "RATE",
      converter = Quantities.Rate.class,
      description = "count-min: the chance of a larger error. Default: 1%%.")
  private @Nullable Double delta;

  @Option(names = "--conservative", description = "count-min: err less, but take no merges.")
  private boolean conservative;

  @Option(
      names = "--width",
      paramLabel = "N",
      converter = Quantities.Count.class,
      description = "count-min, top-k: the counters in a row, in place of --epsilon.")
  private @Nullable Long width;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "count-min, top-k: the rows, in place of --delta.")
  private @Nullable Integer depth;

  @Option(
      names = {"-k", "--k"},
      paramLabel = "N",
      description = "top-k: the keys to report. Default: 100.")
  private int k = 100;

  @Option(
      names = "--max-key-length",
      paramLabel = "BYTES",
      converter = Quantities.Bytes.class,
      description = "top-k: the longest key. Default: 4KiB.")
  private @Nullable Long maxKeyLength;

  CountMinSpec countMin() {
    if (width != null && epsilon != null) {
      throw new IllegalArgumentException("give --width or --epsilon, since each decides the other");
    }
    if (depth != null && delta != null) {
      throw new IllegalArgumentException("give --depth or --delta, since each decides the other");
    }
    CountMinSpec byError =
        CountMinSpec.of(
            requireNonNullElse(epsilon, DEFAULT_EPSILON), requireNonNullElse(delta, DEFAULT_DELTA));
    CountMinSpec spec =
        CountMinSpec.ofSize(
            requireNonNullElse(width, byError.width()), requireNonNullElse(depth, byError.depth()));
    return conservative ? spec.conservative() : spec;
  }

  TopKSpec topK() {
    TopKSpec spec = TopKSpec.of(k);
    if (maxKeyLength != null) {
      if (maxKeyLength != maxKeyLength.intValue()) {
        throw new IllegalArgumentException(
            "--max-key-length is " + maxKeyLength + ", but must be from 8 to 1MiB");
      }
      spec = spec.withMaxKeyLength(maxKeyLength.intValue());
    }
    return spec.withCounters(
        requireNonNullElse(width, spec.width()), requireNonNullElse(depth, spec.depth()));
  }
}
