package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.sketchbook.contract.FrequencyContract;
import io.sketchbook.format.KeyHash;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.Feeder;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Zipf;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Count-Min, with plain and with conservative update. */
class CountMinTest extends StoreFixture {
  private static final CountMinSpec SPEC = CountMinSpec.ofSize(1000, 4);

  @Nested
  class Plain extends FrequencyContract {
    Plain() {
      super(SPEC, SPEC.conservative());
    }
  }

  @Nested
  class Conservative extends FrequencyContract {
    Conservative() {
      super(SPEC.conservative(), CountMinSpec.ofSize(999, 4).conservative());
    }
  }

  @Test
  void epsilonAndDeltaGiveWidthAndDepth() {
    CountMinSpec spec = store.countMin("sized", 0.001, 0.01).spec();
    assertThat(spec).isEqualTo(CountMinSpec.ofSize(2719, 5));
    assertThat(spec.epsilon()).isBetween(0.000999, 0.001);
    assertThat(spec.delta()).isBetween(0.006, 0.01);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0.1, epsilon is 0.0", "1, 0.1, epsilon is 1.0", "-1, 0.1, epsilon is -1.0",
    "NaN, 0.1, epsilon is NaN", "0.1, 0, delta is 0.0", "0.1, 2, delta is 2.0",
    "0.1, NaN, delta is NaN", "1e-300, 0.1, ask too much", "0.1, 1e-300, ask too much"
  })
  void oddParametersAreRefused(double epsilon, double delta, String message) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.countMin("odd", epsilon, delta))
        .withMessageContaining(message);
    assertThat(filesIn(directory)).isEmpty();
  }

  /** A key gets an estimate only by meeting the one key in every row. */
  @ParameterizedTest
  @CsvSource({"16, 1, 0", "16, 2, 0", "16, 3, 0", "16, 3, 40", "10, 4, 0", "2, 12, 20"})
  void rowsAreIndependent(int width, int depth, int shift) {
    CountMin sketch = store.openOrCreate("rows", CountMinSpec.ofSize(width, depth));
    sketch.add(0L);
    long queries = 200 * (long) Math.pow(width, depth);
    assertThat(
            LongStream.rangeClosed(1, queries).filter(i -> sketch.estimate(i << shift) > 0).count())
        .isCloseTo(200, within(60L));
  }

  @Tag("slow")
  @Test
  void fourProcessesGiveTheTableOfOneThread() throws Exception {
    int[] stream = Zipf.stream(1_000_000, 1);
    CountMin shared = store.openOrCreate("shared", SPEC);
    Feeder.race(directory, "shared", stream);
    Arrays.stream(stream).forEach(store.openOrCreate("alone", SPEC)::add);
    assertThat(Bodies.of(fileOf("shared"))).isEqualTo(Bodies.of(fileOf("alone")));
    assertThat(shared.total()).isEqualTo(stream.length);
  }

  @Tag("slow")
  @Test
  void fourProcessesAddingOneKeyConservativelyAreNotUnderCounted() throws Exception {
    CountMin sketch = store.conservativeCountMin("one key", 0.001, 0.01);
    Feeder.race(directory, "one key", new int[4_000_000]);
    System.out.printf("4 x 10^6 conservative adds of one key: %d%n", sketch.estimate(0));
    assertThat(sketch.estimate(0)).isGreaterThanOrEqualTo(4_000_000);
    assertThat(sketch.total()).isEqualTo(4_000_000);

    store.merge("merged", List.of("one key", "one key"));
    CountMin merged = store.countMin("merged", 0.001, 0.01);
    assertThat(merged.estimate(0)).isGreaterThanOrEqualTo(8_000_000);
    assertThat(merged.total()).isEqualTo(8_000_000);
  }

  @Test
  void conservativeUpdateSavesErrorOnAZipfStream() {
    int[] stream = Zipf.stream(1_000_000, 2);
    double[] plain = errors(store.countMin("plain", 0.001, 0.01), stream);
    double[] conservative = errors(store.conservativeCountMin("conservative", 0.001, 0.01), stream);
    assertThat(conservative[0]).isLessThan(0.7 * plain[0]);
    assertThat(conservative[1]).isLessThan(0.1 * plain[1]);
  }

  @Test
  void aMergeGivesTheTableOfBothStreamsAndSaturates() throws IOException {
    CountMin target = store.openOrCreate("target", SPEC);
    CountMin source = store.openOrCreate("source", SPEC);
    CountMin both = store.openOrCreate("both", SPEC);
    for (long key = 0; key < 6000; key++) {
      (key % 2 == 0 ? target : source).add(key / 3, key);
      both.addHash(KeyHash.of(key / 3), key);
    }
    target.merge(source);
    assertThat(Bodies.of(fileOf("target"))).isEqualTo(Bodies.of(fileOf("both")));
    source.add("huge", Long.MAX_VALUE);
    target.merge(source);
    target.merge(source);
    assertThat(target.estimate("huge")).isEqualTo(target.total()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aConservativeSourceBringsItsTrueTotal() {
    CountMin source = store.openOrCreate("source", SPEC.conservative());
    LongStream.range(0, 6000).forEach(key -> source.add(key, 2));
    CountMin target = store.openOrCreate("target", SPEC);
    target.merge(source);
    CountMin onward = store.openOrCreate("onward", SPEC);
    onward.merge(target);
    assertThat(onward.total()).isEqualTo(target.total()).isEqualTo(12_000);
    assertThat(LongStream.range(0, 6000).map(onward::estimate)).allMatch(count -> count >= 2);
  }

  @Test
  void mergesThatCouldMiscountAreRefused() {
    CountMin plain = store.openOrCreate("plain", SPEC);
    plain.add("key");
    Map.of(
            "conservatively", SPEC.conservative(),
            "width is 1000", CountMinSpec.ofSize(999, 4),
            "depth is 4", CountMinSpec.ofSize(1000, 5),
            "seed is 0", SPEC.withSeed(1))
        .forEach(
            (cause, spec) -> {
              CountMin target = store.openOrCreate("target " + cause.charAt(0), spec);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> target.merge(plain))
                  .withMessageContaining(cause);
              assertThat(target.total()).isZero();
            });
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.merge(plain))
        .withMessageContaining("same sketch");
  }

  /** Checks the bounds, and returns the mean error of all keys and of the first hundred. */
  private static double[] errors(CountMin sketch, int[] stream) {
    Arrays.stream(stream).forEach(sketch::add);
    int[] counts = Zipf.counts(stream);
    long[] errors =
        IntStream.range(0, Zipf.KEYS)
            .filter(key -> counts[key] > 0)
            .mapToLong(key -> sketch.estimate(key) - counts[key])
            .toArray();
    var all = Arrays.stream(errors).summaryStatistics();
    double top = Arrays.stream(errors, 0, 100).average().orElseThrow();
    System.out.printf(
        "%s, %d keys: mean error %.1f, of the top 100 %.1f, largest %d%n",
        sketch.spec(), all.getCount(), all.getAverage(), top, all.getMax());
    assertThat(all.getMin()).isNotNegative();
    Bounds bounds = sketch.bounds(sketch.estimate(0));
    long allowed = bounds.upper() - bounds.lower();
    assertThat(allowed).isEqualTo((long) (sketch.spec().epsilon() * stream.length));
    assertThat((double) Arrays.stream(errors).filter(error -> error > allowed).count())
        .isLessThan(sketch.spec().delta() * errors.length);
    return new double[] {all.getAverage(), top};
  }
}
