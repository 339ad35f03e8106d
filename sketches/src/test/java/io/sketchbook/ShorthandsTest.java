package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.support.Specimen;
import io.sketchbook.support.StoreFixture;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A program whose configuration has changed still starts, if its sketch does all that it asks. */
class ShorthandsTest extends StoreFixture {
  private static final String NAME = "sketch";
  private static final Duration HOUR = Duration.ofHours(1);

  static Stream<Arguments> requestsThatAreMet() {
    return Stream.of(
        request(
            BloomSpec.of(2000, 0.001).withSeed(7).allowingOverfill(),
            s -> s.bloom(NAME, 1000, 0.01)),
        request(BloomSpec.ofSize(1 << 20, 1000), s -> s.bloom(NAME, 1000, 0.01)),
        request(
            ScalableBloomSpec.of(10, 0.001).withMaxSize(1 << 20),
            s -> s.scalableBloom(NAME, 1_000_000, 0.01)),
        request(CountingBloomSpec.of(2000, 0.01), s -> s.countingBloom(NAME, 1000, 0.01)),
        request(
            ExpiringBloomSpec.of(2000, 0.01, HOUR).withGenerations(4),
            s -> s.expiringBloom(NAME, 1000, 0.01, HOUR)),
        request(
            FingerprintSetSpec.of().withSizeHint(10).withMaxSize(1 << 20).withSeed(7),
            s -> s.fingerprintSet(NAME)),
        request(FingerprintSetSpec.of(HOUR).withSeed(7), s -> s.fingerprintSet(NAME, HOUR)),
        request(HyperLogLogSpec.of(15), s -> s.hyperLogLog(NAME)),
        request(CountMinSpec.of(0.001, 0.001), s -> s.countMin(NAME, 0.01, 0.01)),
        request(
            CountMinSpec.of(0.001, 0.01).conservative(),
            s -> s.conservativeCountMin(NAME, 0.01, 0.01)),
        request(HyperLogLogSpec.of(15).sliding(HOUR), s -> s.slidingHyperLogLog(NAME, HOUR)),
        request(
            CountMinSpec.of(0.01, 0.01).sliding(HOUR).withSlices(20),
            s -> s.slidingCountMin(NAME, 0.01, 0.01, HOUR)),
        request(TopKSpec.of(20).sliding(HOUR), s -> s.slidingTopK(NAME, 10, HOUR)),
        request(TopKSpec.of(20), s -> s.topK(NAME, 10)));
  }

  static Stream<Arguments> requestsThatAreNotMet() {
    return Stream.of(
        request(BloomSpec.of(999, 0.001), s -> s.bloom(NAME, 1000, 0.01)),
        request(BloomSpec.of(2000, 0.02), s -> s.bloom(NAME, 1000, 0.01)),
        request(ScalableBloomSpec.of(1000, 0.02), s -> s.scalableBloom(NAME, 1000, 0.01)),
        request(CountingBloomSpec.of(999, 0.01), s -> s.countingBloom(NAME, 1000, 0.01)),
        request(
            ExpiringBloomSpec.of(999, 0.01, HOUR), s -> s.expiringBloom(NAME, 1000, 0.01, HOUR)),
        request(
            ExpiringBloomSpec.of(1000, 0.01, HOUR.plus(HOUR)),
            s -> s.expiringBloom(NAME, 1000, 0.01, HOUR)),
        request(
            ExpiringBloomSpec.of(1000, 0.01, HOUR).withGenerations(1),
            s -> s.expiringBloom(NAME, 1000, 0.01, HOUR)),
        request(FingerprintSetSpec.of(HOUR), s -> s.fingerprintSet(NAME)),
        request(FingerprintSetSpec.of(), s -> s.fingerprintSet(NAME, HOUR)),
        request(FingerprintSetSpec.of(HOUR.plus(HOUR)), s -> s.fingerprintSet(NAME, HOUR)),
        request(FingerprintSetSpec.of(HOUR).withoutRenewal(), s -> s.fingerprintSet(NAME, HOUR)),
        request(HyperLogLogSpec.of(13), s -> s.hyperLogLog(NAME)),
        request(CountMinSpec.of(0.02, 0.001), s -> s.countMin(NAME, 0.01, 0.01)),
        request(CountMinSpec.of(0.001, 0.1), s -> s.countMin(NAME, 0.01, 0.01)),
        request(CountMinSpec.of(0.01, 0.01), s -> s.conservativeCountMin(NAME, 0.01, 0.01)),
        request(
            HyperLogLogSpec.of(14).sliding(HOUR.plus(HOUR)), s -> s.slidingHyperLogLog(NAME, HOUR)),
        request(
            CountMinSpec.of(0.01, 0.01).sliding(HOUR).withSlices(9),
            s -> s.slidingCountMin(NAME, 0.01, 0.01, HOUR)),
        request(TopKSpec.of(9).sliding(HOUR), s -> s.slidingTopK(NAME, 10, HOUR)),
        request(TopKSpec.of(9), s -> s.topK(NAME, 10)),
        request(TopKSpec.of(10).withMaxKeyLength(64), s -> s.topK(NAME, 10)));
  }

  @ParameterizedTest
  @MethodSource("requestsThatAreMet")
  void aSketchThatMeetsTheRequestOpensAsItIs(
      SketchSpec<?> stored, Function<SketchStore, Sketch> shorthand) {
    Specimen.add(store.openOrCreate(NAME, stored), 0, 5);
    reopenStore();
    Sketch opened = shorthand.apply(store);
    assertThat(opened.spec()).isEqualTo(stored);
    Specimen.assertHolds(opened, 0, 5);
  }

  @ParameterizedTest
  @MethodSource("requestsThatAreNotMet")
  void aSketchThatFallsShortIsRefusedWithTheWaysToGoOn(
      SketchSpec<?> stored, Function<SketchStore, Sketch> shorthand) {
    store.openOrCreate(NAME, stored);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> shorthand.apply(store))
        .withMessageContainingAll(
            stored.toString(), "falls short of", "open(name, type)", "replace(");
  }

  @Test
  void anotherKindIsRefusedHoweverLargeItIs() {
    store.countingBloom(NAME, 10_000, 1e-6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.bloom(NAME, 10, 0.1))
        .withMessageContainingAll("is counting-bloom(", "not bloom(");
  }

  @Test
  void theOldConfigurationStillStartsAfterAReplacementButOpenOrCreateStaysStrict() {
    store.bloom(NAME, 1000, 0.01);
    store.bloom("larger", 10_000, 0.01).add("key");
    store.replace(NAME, "larger");
    assertThat(store.bloom(NAME, 1000, 0.01).mightContain("key")).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.openOrCreate(NAME, BloomSpec.of(1000, 0.01)));
  }

  private static Arguments request(SketchSpec<?> stored, Function<SketchStore, Sketch> shorthand) {
    return Arguments.of(stored, shorthand);
  }
}
