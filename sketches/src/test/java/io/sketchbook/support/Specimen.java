package io.sketchbook.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeySetSketch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** Every layout that a file can have, with one way to add key number n and one to look for it. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Specimen {
  BLOOM(keys -> BloomSpec.of(2L * keys, 0.1)),
  BLOOM_WITH_CLAIMS(keys -> BloomSpec.of(keys, 1e-6).withSeed(1)),
  SCALABLE_BLOOM(keys -> ScalableBloomSpec.of(keys / 100, 1e-9).withSeed(2)),
  COUNTING_BLOOM(keys -> CountingBloomSpec.of(keys, 1e-3).withSeed(3)),
  EXPIRING_BLOOM(keys -> ExpiringBloomSpec.of(keys, 1e-3, Duration.ofHours(2)).withSeed(4)),
  HLL(keys -> HyperLogLogSpec.of(keys > 1000 ? 14 : 8)),
  SEEDED_HLL(keys -> HyperLogLogSpec.of(keys > 1000 ? 12 : 10).withSeed(5)),
  COUNT_MIN(keys -> CountMinSpec.ofSize(keys / 5, 3).withSeed(6)),
  CONSERVATIVE_COUNT_MIN(keys -> CountMinSpec.ofSize(keys / 5, 4).conservative()),
  TOP_K(keys -> TopKSpec.of(5).withCounters(keys / 5 + 1, 3).withMaxKeyLength(16).withSeed(7)),
  RING(
      keys -> HashRingSpec.of(Map.of("a", 1, "홍길동", 2.5)).withPointsPerNode(keys / 50).withSeed(8)),
  FINGERPRINT_SET(keys -> FingerprintSetSpec.of()),
  EXPIRING_FINGERPRINT_SET(keys -> FingerprintSetSpec.of(Duration.ofHours(2)).withSeed(9)),
  KEYED_HLL(keys -> KeyedHyperLogLogSpec.of(8).withSeed(10)),
  SLIDING_HLL(
      keys ->
          HyperLogLogSpec.of(keys > 1000 ? 12 : 8)
              .withSeed(11)
              .sliding(Duration.ofHours(2))
              .withSlices(2)),
  SLIDING_COUNT_MIN(
      keys ->
          CountMinSpec.ofSize(keys / 10, 3)
              .withSeed(12)
              .sliding(Duration.ofHours(2))
              .withSlices(2)),
  SLIDING_TOP_K(
      keys ->
          TopKSpec.of(5)
              .withCounters(keys / 5 + 1, 3)
              .withMaxKeyLength(16)
              .withSeed(13)
              .sliding(Duration.ofHours(2))
              .withSlices(2));

  /** The name under which tests keep a specimen. */
  public static final String NAME = "specimen";

  public static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  /** How long a generation of the expiring filter is the current one, and a slice lasts. */
  public static final Duration GENERATION = Duration.ofHours(1);

  private final IntFunction<SketchSpec<?>> specs;

  Specimen(IntFunction<SketchSpec<?>> specs) {
    this.specs = specs;
  }

  public SketchSpec<?> spec(int keys) {
    return specs.apply(keys);
  }

  public boolean isFingerprintSet() {
    return this == FINGERPRINT_SET || this == EXPIRING_FINGERPRINT_SET;
  }

  /** Returns how many adds stand for this many keys: fewer on a ring, where each is a new file. */
  public int adds(int keys) {
    return this == RING ? Math.min(keys / 300, 10) : keys;
  }

  /** Opens a store in which no key expires. */
  public static SketchStore.Builder timeless(Path directory) {
    return SketchStore.builder(directory).clock(InstantSource.fixed(NOW));
  }

  public static String key(long n) {
    return "홍길동" + n;
  }

  /** A keyed HyperLogLog gets each key in a group of its own, and in this one of many sizes. */
  public static String sharedGroup(long n) {
    return "shared " + Long.numberOfTrailingZeros(n + 1);
  }

  public static long weight(long n) {
    return 1 + 1000 / (n + 1);
  }

  /** Adds the keys from {@code from} to {@code to - 1}; to a ring, as nodes. */
  public static <S extends Sketch> S add(S sketch, long from, long to) {
    for (long n = from; n < to; n++) {
      if (sketch instanceof KeySetSketch set) {
        set.add(key(n));
      } else if (sketch instanceof FrequencySketch frequencies) {
        frequencies.add(key(n), weight(n));
      } else if (sketch instanceof KeyedHyperLogLog groups) {
        groups.add(sharedGroup(n), key(n));
        groups.add(key(n), key(n));
      } else {
        ((HashRing) sketch).addNode(key(n));
      }
    }
    return sketch;
  }

  /** A HyperLogLog holds a key if adding it changes nothing, so it must be writable. */
  static boolean holds(Sketch sketch, long n) {
    if (sketch instanceof MembershipFilter filter) {
      return filter.mightContain(key(n));
    } else if (sketch instanceof HyperLogLog counter) {
      return !counter.add(key(n));
    } else if (sketch instanceof FrequencySketch frequencies) {
      return frequencies.estimate(key(n)) >= weight(n);
    } else if (sketch instanceof KeyedHyperLogLog groups) {
      return groups.estimate(key(n)) == 1;
    }
    return ((HashRing) sketch).nodes().contains(key(n));
  }

  public static void assertHolds(Sketch sketch, long from, long to) {
    if (sketch instanceof SlidingHyperLogLog counter) {
      // A key of an earlier slice is news to the present one, but not to the window.
      long estimate = counter.estimate();
      assertThat(add(counter, from, to).estimate()).as("keys in %s", sketch).isEqualTo(estimate);
      return;
    }
    assertThat(LongStream.range(from, to).filter(n -> !holds(sketch, n)).limit(10).toArray())
        .as("keys that %s lacks", sketch)
        .isEmpty();
  }

  /** Returns what a sketch says of itself and of 2,000 keys, to compare by equality. */
  public static List<Object> answers(Sketch sketch) {
    List<Object> answers = new ArrayList<>(List.of(sketch.spec(), sketch.keyForms()));
    LongStream.range(0, 2000).forEach(n -> answers.add(answer(sketch, n)));
    if (sketch instanceof HyperLogLog counter) {
      answers.add(counter.bounds());
    } else if (sketch instanceof SlidingHyperLogLog counter) {
      answers.add(counter.bounds());
    } else if (sketch instanceof SlidingTopK topK) {
      topK.top().forEach(entry -> answers.add(entry.text()));
    } else if (sketch instanceof TopK topK) {
      topK.top().forEach(entry -> answers.add(entry.text()));
    } else if (sketch instanceof KeyedHyperLogLog groups) {
      answers.addAll(List.of(groups.groupForms(), groups.top(20), groups.totalBounds()));
    }
    return answers;
  }

  private static Object answer(Sketch sketch, long n) {
    if (sketch instanceof FrequencySketch frequencies) {
      return frequencies.estimate(key(n));
    } else if (sketch instanceof HashRing ring) {
      return ring.nodeFor(key(n));
    }
    return !(sketch instanceof HyperLogLog || sketch instanceof SlidingHyperLogLog)
        && holds(sketch, n);
  }
}
