package io.sketchbook.cli;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchSpec;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The kinds that {@code create} and {@code plan} know: the options of each, and its spec. */
enum SketchKind {
  BLOOM("--capacity --fpp --size --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      if (options.size != null && options.filter.fpp != null) {
        throw new IllegalArgumentException("give --size or --fpp, since each decides the other");
      }
      BloomSpec spec =
          options.size == null
              ? BloomSpec.of(options.filter.capacity(), options.fpp())
              : BloomSpec.ofSize(options.size, options.filter.capacity());
      return (options.allowOverfill ? spec.allowingOverfill() : spec).withSeed(options.seed);
    }
  },

  SCALABLE_BLOOM("--capacity --fpp --growth-factor --max-size --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      ScalableBloomSpec spec = ScalableBloomSpec.of(options.filter.capacity(), options.fpp());
      spec = options.growthFactor == null ? spec : spec.withGrowthFactor(options.growthFactor);
      spec = options.maxSize == null ? spec : spec.withMaxSize(options.maxSize);
      return spec.withSeed(options.seed);
    }
  },

  COUNTING_BLOOM("--capacity --fpp --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      CountingBloomSpec spec = CountingBloomSpec.of(options.filter.capacity(), options.fpp());
      return (options.allowOverfill ? spec.allowingOverfill() : spec).withSeed(options.seed);
    }
  },

  EXPIRING_BLOOM("--capacity --fpp --window --generations --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      Duration window = options.filter.window;
      if (window == null) {
        throw new IllegalArgumentException(this + " needs a window, such as --window 24h");
      }
      ExpiringBloomSpec spec =
          ExpiringBloomSpec.of(options.filter.capacity(), options.fpp(), window);
      spec = options.generations == null ? spec : spec.withGenerations(options.generations);
      return (options.allowOverfill ? spec.allowingOverfill() : spec).withSeed(options.seed);
    }
  },

  HLL("--precision --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      return HyperLogLogSpec.of(options.precision).withSeed(options.seed);
    }
  },

  COUNT_MIN("--epsilon --delta --width --depth --conservative --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      return options.frequency.countMin().withSeed(options.seed);
    }
  },

  TOP_K("--k --max-key-length --width --depth --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      return options.frequency.topK().withSeed(options.seed);
    }
  },

  RING("--nodes --points-per-node --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      if (options.nodes.isEmpty()) {
        throw new IllegalArgumentException("a ring needs nodes, such as --nodes a,b,c");
      }
      return HashRingSpec.of(Nodes.weights(options.nodes, Map.of()), options.pointsPerNode)
          .withSeed(options.seed);
    }
  };

  private final String options;

  SketchKind(String options) {
    this.options = options;
  }

  abstract SketchSpec<?> spec(SpecOptions options);

  List<String> options() {
    return List.of(options.split(" "));
  }

  /** Says whether an option is for other kinds only. */
  boolean lacks(String option) {
    return !options().contains(option)
        && Arrays.stream(values()).anyMatch(kind -> kind.options().contains(option));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Converter implements ITypeConverter<SketchKind> {
    @Override
    public SketchKind convert(String text) {
      for (SketchKind kind : values()) {
        if (kind.toString().equalsIgnoreCase(text)) {
          return kind;
        }
      }
      throw new TypeConversionException(
          "'" + text + "' is not one of " + Arrays.toString(values()));
    }
  }
}
