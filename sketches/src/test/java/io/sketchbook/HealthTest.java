package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.support.Keys;
import io.sketchbook.support.SparseSketch;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class HealthTest extends SpecimenFixture {
  private static final String NAME = Specimen.NAME;

  @ParameterizedTest
  @EnumSource(names = {"BLOOM", "BLOOM_WITH_CLAIMS", "COUNTING_BLOOM", "EXPIRING_BLOOM"})
  void aFilterIsEmptyAtFirstHalfFullHalfWayAndFullWhenItRefuses(Specimen specimen) {
    MembershipFilter filter = (MembershipFilter) store.openOrCreate(NAME, specimen.spec(20_000));
    assertThat(filter.health().fullness()).isZero();
    assertThat(filter.health().error()).isZero();
    long half = ((BlockedBloomSpec<?>) filter.spec()).keyLimit() / 2;
    Keys.add(filter, 0, half);
    assertThat(filter.health().fullness()).isCloseTo(0.5, withinPercentage(3));
    LimitsTest.fillUntilRefused(filter, half);
    assertThat(filter.health().fullness()).isBetween(0.999, 1.02);
  }

  @Test
  void aGrowingFilterFillsUpTowardsItsMaximumSize() {
    ScalableBloomFilter filter =
        store.openOrCreate(NAME, ScalableBloomSpec.of(1000, 1e-3).withMaxSize(1 << 20));
    Keys.add(filter, 0, 150_000);
    Health halfWay = filter.health();
    assertThat(halfWay.error()).isCloseTo(filter.expectedFpp(), withinPercentage(10));
    long refused = LimitsTest.fillUntilRefused(filter, 150_000);
    assertThat(halfWay.fullness()).isCloseTo(150_000.0 / refused, withinPercentage(15));
    assertThat(filter.health().fullness()).isCloseTo(1, withinPercentage(1));
    filter.setMaxSize(Long.MAX_VALUE);
    assertThat(filter.health().fullness()).isLessThan(1e-6);
  }

  @Test
  void aSetFillsUpTowardsItsMaximumSizeAndEmptiesWithoutAWriter() {
    FingerprintSet set =
        store.openOrCreate(NAME, FingerprintSetSpec.of(Specimen.GENERATION).withMaxSize(600_000));
    Keys.add(set, 0, 25_000);
    Health halfWay = set.health();
    assertThat(halfWay.error()).isCloseTo(25_000 * 0x1p-60, withinPercentage(5));
    assertThat(halfWay.time()).contains(Specimen.NOW);
    long refused = LimitsTest.fillUntilRefused(set, 25_000);
    assertThat(halfWay.fullness()).isCloseTo(25_000.0 / refused, withinPercentage(5));
    assertThat(set.health().fullness()).isCloseTo(1, withinPercentage(3));
    beginNextGeneration();
    beginNextGeneration();
    assertThat(set.health())
        .isEqualTo(new Health(0, 0, false, Optional.of(Specimen.NOW.plus(Duration.ofHours(2)))));
  }

  @Test
  void theErrorOfAFilterLargerThanTheSampleIsTheMeasuredOne() {
    BloomFilter filter = store.bloom(NAME, 1_000_000, 0.01);
    Keys.add(filter, 0, 1_200_000);
    assertThat(filter.health().error())
        .isCloseTo(Keys.falsePositives(filter, 1_000_000) / 1e6, withinPercentage(10));
  }

  /** Reading a sparse file of 600 GB through would pass the timeout of the test. */
  @ParameterizedTest
  @MethodSource("hugeSpecs")
  void aHugeSketchIsNotReadThrough(SketchSpec<?> spec) throws IOException {
    SparseSketch.create(fileOf(NAME), spec);
    assertThat(store.open(NAME, Sketch.class).health().error()).isZero();
  }

  static Stream<SketchSpec<?>> hugeSpecs() {
    long keys = 500_000_000_000L;
    return Stream.of(
        BloomSpec.of(keys, 0.01),
        ScalableBloomSpec.of(keys, 0.01),
        FingerprintSetSpec.of().withSizeHint(keys / 10),
        ExpiringBloomSpec.of(keys / 4, 0.01, Duration.ofHours(1)));
  }

  @Test
  void theErrorOfACountMinIsItsMeanOvercount() {
    CountMin counts = store.countMin(NAME, 0.01, 0.01);
    LongStream.range(0, 100_000).forEach(counts::add);
    double overcount =
        LongStream.range(0, 100_000).map(key -> counts.estimate(key) - 1).average().orElseThrow();
    assertThat(counts.health().error()).isCloseTo(overcount, withinPercentage(2));
  }

  @Test
  void kindsThatNeverRefuseAreNeverFullAndHaveNoTime() {
    HyperLogLog distinct = Specimen.add(store.hyperLogLog("distinct"), 0, 1000);
    assertThat(distinct.health())
        .isEqualTo(new Health(0, distinct.spec().standardError(), false, Optional.empty()));
    assertThat(store.hashRing("ring", List.of("a")).health())
        .isEqualTo(new Health(0, 0, false, Optional.empty()));
  }

  @Test
  void anExpiringFilterTellsItsTimeAndEmptiesWithoutAWriter() {
    MembershipFilter filter =
        (MembershipFilter)
            Specimen.add(store.openOrCreate(NAME, Specimen.EXPIRING_BLOOM.spec(1000)), 0, 1000);
    assertThat(filter.health().time()).contains(Specimen.NOW);
    for (int i = 0; i < 3; i++) {
      assertThat(filter.health().error()).isPositive();
      beginNextGeneration();
    }
    assertThat(filter.health())
        .isEqualTo(new Health(0, 0, false, Optional.of(Specimen.NOW.plus(Duration.ofHours(3)))));
  }

  @Test
  void theTimeShowsAWriterWhoseClockIsFarAhead() {
    Instant ahead = Specimen.NOW.plus(Duration.ofDays(365));
    try (SketchStore wrong = SketchStore.builder(directory).clock(() -> ahead).open()) {
      Specimen.add(wrong.openOrCreate(NAME, Specimen.EXPIRING_BLOOM.spec(1000)), 0, 1);
    }
    assertThat(store.open(NAME, Sketch.class).health().time()).contains(ahead);
  }

  @Test
  void lostAddsShow() throws IOException {
    HyperLogLog distinct = store.hyperLogLog(NAME);
    editHeader(NAME, Header.STATE_OFFSET, state -> StateWord.with(state, StateWord.LOST_ADDS));
    assertThat(distinct.health().mayHaveLostAdds()).isTrue();
  }
}
