package io.sketchbook.cli.kind;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SlidingCountMinSpec;
import io.sketchbook.SlidingHyperLogLogSpec;
import io.sketchbook.SlidingTopKSpec;
import io.sketchbook.TopKSpec;
import io.sketchbook.cli.option.NodeList;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.RingReport;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The one place where a kind of sketch is registered: its options, its spec, and any report fields
 * that only it has. Its name is the library's {@link SketchSpec#kind}. The fields of its family
 * come from {@code SketchReport}. A sliding kind is its plain kind with {@code --window}.
 */
enum SketchKind {
  FINGERPRINT_SET("--capacity --window --no-renewal --max-size --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      if (options.noRenewal && options.filter.window == null) {
        throw new IllegalArgumentException("--no-renewal needs a window, such as --window 24h");
      }
      FingerprintSetSpec spec = options.filter.fingerprintSet();
      spec = options.noRenewal ? spec.withoutRenewal() : spec;
      spec = options.maxSize == null ? spec : spec.withMaxSize(options.maxSize);
      return spec.withSeed(options.seed);
    }

    @Override
    void describe(SketchSpec<?> spec, Report report) {
      report.put("fpp", ((FingerprintSetSpec) spec).fpp());
    }

    @Override
    String refusalOf(String option) {
      return option.equals("--fpp")
          ? this
              + " has no --fpp, since it always errs on at most one key in a billion; to trade"
              + " errors for space, use a scalable-bloom or an expiring-bloom"
          : super.refusalOf(option);
    }
  },

  BLOOM("--capacity --fpp --size --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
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
    SketchSpec<?> spec(KindOptions options) {
      ScalableBloomSpec spec = ScalableBloomSpec.of(options.filter.capacity(), options.fpp());
      spec = options.growthFactor == null ? spec : spec.withGrowthFactor(options.growthFactor);
      spec = options.maxSize == null ? spec : spec.withMaxSize(options.maxSize);
      return spec.withSeed(options.seed);
    }

    @Override
    void describe(Sketch sketch, Report report) {
      report.put("stages", ((ScalableBloomFilter) sketch).stages());
    }
  },

  COUNTING_BLOOM("--capacity --fpp --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      CountingBloomSpec spec = CountingBloomSpec.of(options.filter.capacity(), options.fpp());
      return (options.allowOverfill ? spec.allowingOverfill() : spec).withSeed(options.seed);
    }
  },

  EXPIRING_BLOOM("--capacity --fpp --window --generations --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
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

  HLL("--precision --window --slices --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      HyperLogLogSpec spec = HyperLogLogSpec.of(options.precision).withSeed(options.seed);
      return options.plainOrSliding(spec, spec::sliding, SlidingHyperLogLogSpec::withSlices);
    }
  },

  KEYED_HLL("--precision --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      return KeyedHyperLogLogSpec.of(options.precision).withSeed(options.seed);
    }

    @Override
    void describe(SketchSpec<?> spec, Report report) {
      ReportFields.putStandardError(report, ((KeyedHyperLogLogSpec) spec).standardError());
    }

    @Override
    void describe(Sketch sketch, Report report) {
      ReportFields.putForms(report, "groupForms", ((KeyedHyperLogLog) sketch).groupForms());
    }

    @Override
    void survey(Sketch sketch, Report report) {
      KeyedHyperLogLog counts = (KeyedHyperLogLog) sketch;
      LongAdder groups = new LongAdder();
      counts.forEach(group -> groups.increment());
      report.put("groups", groups.sum());
      ReportFields.putEstimate(report, counts.totalBounds());
    }
  },

  COUNT_MIN("--epsilon --delta --width --depth --conservative --window --slices --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      CountMinSpec spec = options.frequency.countMin().withSeed(options.seed);
      return options.plainOrSliding(spec, spec::sliding, SlidingCountMinSpec::withSlices);
    }
  },

  TOP_K("--k --max-key-length --width --depth --window --slices --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      TopKSpec spec = options.frequency.topK().withSeed(options.seed);
      return options.plainOrSliding(spec, spec::sliding, SlidingTopKSpec::withSlices);
    }
  },

  RING("--nodes --points-per-node --seed") {
    @Override
    SketchSpec<?> spec(KindOptions options) {
      if (options.nodes.isEmpty()) {
        throw new IllegalArgumentException("a ring needs nodes, such as --nodes a,b,c");
      }
      return HashRingSpec.of(NodeList.weights(options.nodes, Map.of()), options.pointsPerNode)
          .withSeed(options.seed);
    }

    @Override
    void describe(SketchSpec<?> spec, Report report) {
      HashRingSpec ring = (HashRingSpec) spec;
      report.put("nodeCount", ring.weights().size()).putTable("nodes", RingReport.nodes(ring));
    }

    /** The library ignores the nodes of a ring that exists, but whoever typed them expects them. */
    @Override
    void requireAsAsked(Sketch sketch, SketchSpec<?> asked) {
      if (!((HashRing) sketch).spec().weights().equals(((HashRingSpec) asked).weights())) {
        throw new IllegalArgumentException(
            "'%s' is a ring of other nodes or weights; change it with 'sketchbook ring'"
                .formatted(sketch.name()));
      }
    }
  };

  private final String options;

  SketchKind(String options) {
    this.options = options;
  }

  static Optional<SketchKind> named(String name) {
    for (SketchKind kind : values()) {
      if (kind.toString().equalsIgnoreCase(name)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  abstract SketchSpec<?> spec(KindOptions options);

  /** Adds the fields that only a spec of this kind has. */
  void describe(SketchSpec<?> spec, Report report) {}

  /** Adds the fields that only a sketch of this kind has, besides those of its spec. */
  void describe(Sketch sketch, Report report) {}

  /** Adds the fields that take too long for {@code list} and {@code watch}. */
  void survey(Sketch sketch, Report report) {}

  /** Refuses a sketch that differs from the spec in something that the library does not compare. */
  void requireAsAsked(Sketch sketch, SketchSpec<?> asked) {}

  List<String> options() {
    return List.of(options.split(" "));
  }

  /** Says whether an option is for other kinds only. */
  boolean lacks(String option) {
    return !options().contains(option)
        && Arrays.stream(values()).anyMatch(kind -> kind.options().contains(option));
  }

  /** Explains that this kind lacks an option. */
  String refusalOf(String option) {
    return "%s has no %s; its options are %s".formatted(this, option, String.join(", ", options()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Converter implements ITypeConverter<SketchKind> {
    @Override
    public SketchKind convert(String text) {
      String plain = text.replaceFirst("^sliding-", "");
      if (!plain.equals(text) && named(plain).filter(kind -> !kind.lacks("--slices")).isPresent()) {
        throw new TypeConversionException(
            "for a %s, give the kind %s and a window, such as --window 1h".formatted(text, plain));
      }
      return named(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + text + "' is not one of " + Arrays.toString(values())));
    }
  }
}
