package io.sketchbook.cli.kind;

import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.SketchSpec;
import io.sketchbook.cli.option.FilterOptions;
import io.sketchbook.cli.option.NodeList;
import io.sketchbook.cli.option.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of all kinds. Each {@code SketchKind} lists those that it takes. */
final class KindOptions {
  private static final double DEFAULT_FPP = 0.01;

  @Mixin FilterOptions filter;

  @Option(
      names = "--no-renewal",
      description = "fingerprint-set: count --window from a key's first add, not its last.")
  boolean noRenewal;

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      converter = Quantities.Bytes.class,
      description = "bloom: the size of the file, such as 64MiB, in place of --fpp.")
  @Nullable Long size;

  @Option(
      names = "--growth-factor",
      paramLabel = "N",
      description = "scalable-bloom: how many times larger each stage is. Default: 2.")
  @Nullable Integer growthFactor;

  @Option(
      names = "--max-size",
      paramLabel = "BYTES",
      converter = Quantities.Bytes.class,
      description = "fingerprint-set, scalable-bloom: a size that the file never exceeds.")
  @Nullable Long maxSize;

  @Option(
      names = "--generations",
      paramLabel = "N",
      description = "expiring-bloom: forget keys within 1 + 1/N windows. Default: 2.")
  @Nullable Integer generations;

  @Option(
      names = "--allow-overfill",
      description = "Take new keys however often the filter then errs.")
  boolean allowOverfill;

  @Option(
      names = "--precision",
      paramLabel = "P",
      description =
          "hll, keyed-hll: use 2^P bytes for a large count, for P from 3 to 24. Default: 14.")
  int precision = HyperLogLogSpec.DEFAULT_PRECISION;

  @Option(
      names = "--slices",
      paramLabel = "N",
      description = "hll, count-min, top-k: forget the --window in N steps. Default: 10.")
  private @Nullable Integer slices;

  @Mixin FrequencyOptions frequency;

  @Option(
      names = "--nodes",
      paramLabel = "NODES",
      split = NodeList.SEPARATOR,
      hideParamSyntax = true,
      description = "ring: its first nodes, such as a,b,c=2.")
  List<String> nodes = new ArrayList<>();

  @Option(
      names = "--points-per-node",
      paramLabel = "N",
      description = "ring: the points of a node of weight 1. Default: 1024.")
  int pointsPerNode = HashRingSpec.DEFAULT_POINTS_PER_NODE;

  @Option(names = "--seed", paramLabel = "N", description = "Varies the hashing. Default: 0.")
  long seed;

  /** Returns a plain spec, or with {@code --window} its sliding form. */
  <S extends SketchSpec<?>> SketchSpec<?> plainOrSliding(
      SketchSpec<?> plain, Function<Duration, S> sliding, BiFunction<S, Integer, S> withSlices) {
    Duration window = filter.window;
    if (window == null) {
      if (slices != null) {
        throw new IllegalArgumentException("--slices needs a window, such as --window 1h");
      }
      return plain;
    }
    S spec = sliding.apply(window);
    return slices == null ? spec : withSlices.apply(spec, slices);
  }

  double fpp() {
    return filter.fppOr(DEFAULT_FPP);
  }
}
