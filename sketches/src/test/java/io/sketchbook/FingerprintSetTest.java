package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FingerprintSetTest extends StoreFixture {
  private static final String NAME = "set";
  private static final Duration HOUR = Duration.ofHours(1);

  private final AtomicLong millis = new AtomicLong(1_700_000_000_000L);

  @BeforeEach
  void injectClock() {
    store.close();
    store = timed().open();
  }

  @Test
  void itStartsUnderAMegabyteGrowsAndAtRestIsOneFile() throws IOException {
    FingerprintSet set = store.fingerprintSet(NAME);
    assertThat(set.sizeInBytes()).isLessThan(1_000_000);
    assertThat(Keys.add(set, 0, 500_000)).isEqualTo(500_000);
    assertThat(Keys.add(set, 0, 500_000)).isZero();
    set = reopened();
    assertThat(Keys.found(set, 0, 1_000_000)).isEqualTo(500_000);
    assertThat(set.approximateCount()).isEqualTo(500_000);
    assertThat(set.expectedFpp()).isEqualTo(500_000 * 0x1p-60);
    assertThat(set.spec()).isEqualTo(FingerprintSetSpec.of());
    assertThat(set.keyForms()).containsExactly(KeyForm.LONG);
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
    assertThat(editHeader(NAME, Header.WRITER_MARK_OFFSET, mark -> mark))
        .isEqualTo(CheckedWord.ZERO);
  }

  @Test
  void removingIsIdempotentAndShrinksTheFile() {
    FingerprintSet set = store.fingerprintSet(NAME);
    Keys.add(set, 0, 400_000);
    assertThat(set.remove(-1)).isFalse();
    assertThat(LongStream.range(1000, 400_000).filter(set::remove).count()).isEqualTo(399_000);
    assertThat(LongStream.range(1000, 400_000).filter(set::remove).count()).isZero();
    set = reopened();
    set.add(-1);
    set = reopened();
    assertThat(set.sizeInBytes()).isLessThan(1_100_000);
    assertThat(Keys.found(set, 0, 400_000)).isEqualTo(1000);
    assertThat(set.add(5000)).isTrue();
  }

  @Test
  void threadsThatAddTheSameKeysThroughRebuildsWinEachExactlyOnce() throws Exception {
    FingerprintSet set = store.fingerprintSet(NAME);
    AtomicLong wins = new AtomicLong();
    Threads.run(
        3,
        thread ->
            wins.addAndGet(
                thread == 0
                    ? LongStream.range(0, 600_000).filter(set::add).count()
                    : Keys.add(set, 0, 600_000)));
    assertThat(wins).hasValue(600_000);
  }

  @Test
  void aKeyIsHeldForItsTimeToLiveAfterItsLastAddAndGoneWithin5PercentMore() {
    FingerprintSet set = store.fingerprintSet(NAME, HOUR);
    set.add(-1);
    for (long key = 0; key < 100; key++) {
      millis.addAndGet(12_345);
      assertThat(set.add(key)).isTrue();
      millis.addAndGet(HOUR.toMillis());
      assertThat(set.add(key)).isFalse();
      millis.addAndGet(HOUR.toMillis());
      assertThat(set.mightContain(key)).isTrue();
      millis.addAndGet(HOUR.toMillis() / 20);
      assertThat(set.mightContain(key)).isFalse();
    }
  }

  @Test
  void withoutRenewalTheTimeCountsFromTheFirstAdd() {
    FingerprintSet set = store.openOrCreate(NAME, FingerprintSetSpec.of(HOUR).withoutRenewal());
    assertThat(set.add(1)).isTrue();
    millis.addAndGet(HOUR.toMillis());
    assertThat(set.add(1)).isFalse();
    millis.addAndGet(HOUR.toMillis() / 20);
    assertThat(set.add(1)).isTrue();
  }

  @Test
  void afterABurstAndDaysOfSilenceNothingSticksAndTheFileIsSmallAgain() {
    FingerprintSet set = store.fingerprintSet(NAME, HOUR);
    Keys.add(set, 0, 400_000);
    set = reopened();
    millis.addAndGet(Duration.ofDays(30).toMillis());
    assertThat(Keys.found(set, 0, 400_000)).isZero();
    assertThat(set.add(7)).isTrue();
    set = reopened();
    assertThat(set.sizeInBytes()).isLessThan(1_000_000);
    assertThat(Keys.found(set, 0, 400_000)).isEqualTo(1);
  }

  @Test
  void afterTheClockGoesBackAYearKeysKeepTheTimeThatTheyHadLeft() {
    FingerprintSet set = store.fingerprintSet(NAME, HOUR);
    set.add(1);
    millis.addAndGet(-Duration.ofDays(365).toMillis());
    set.add(2);
    millis.addAndGet(HOUR.toMillis());
    assertThat(Keys.found(reopened(), 1, 3)).isEqualTo(2);
    millis.addAndGet(HOUR.toMillis() / 20);
    assertThat(Keys.found(reopened(), 1, 3)).isZero();
  }

  @Test
  void atItsMaximumSizeItRefusesNewKeysKeepsAllAndGoesOnOnceThatIsRaised() {
    FingerprintSet set = store.openOrCreate(NAME, FingerprintSetSpec.of().withMaxSize(2_000_000));
    long refused = LimitsTest.fillUntilRefused(set, 0);
    assertThat(refused).isBetween(140_000L, 160_000L);
    assertThat(set.health().fullness()).isGreaterThan(0.99);
    assertThatThrownBy(() -> set.addAll(Keys.batch(set, refused - 10, refused + 10)))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContaining("setMaxSize");
    assertThat(set.add(0)).isFalse();
    assertThat(Keys.found(set, 0, refused + 10)).isEqualTo(refused);
    set.setMaxSize(Long.MAX_VALUE);
    assertThat(Keys.add(set, 0, 2 * refused)).isEqualTo(refused);
    assertThat(reopened().spec().maxSize()).isEmpty();
  }

  @Test
  void oneLargeBatchAMergeAndASnapshotEachHoldAllKeys() {
    FingerprintSet source = store.fingerprintSet("source");
    assertThat(source.addAll(Keys.batch(source, 0, 300_000))).isEqualTo(300_000);
    store.snapshot("source", scratch.resolve("backup"));
    store.restore("restored", scratch.resolve("backup"));
    FingerprintSet target = store.fingerprintSet(NAME);
    Keys.add(target, 290_000, 310_000);
    target.merge(source);
    store.merge("merged", List.of("source", NAME));
    assertThat(Keys.found(store.fingerprintSet("restored"), 0, 400_000)).isEqualTo(300_000);
    assertThat(Keys.found(target, 0, 400_000)).isEqualTo(310_000);
    assertThat(Keys.found(store.fingerprintSet("merged"), 0, 400_000)).isEqualTo(310_000);
  }

  @Test
  void aMergeGivesEachKeyTheTimeThatItHadLeftAlsoInANewSet() {
    store.fingerprintSet("source", HOUR).add(1);
    millis.addAndGet(HOUR.toMillis() - 50_000);
    store.merge(NAME, List.of("source"));
    millis.addAndGet(50_000);
    assertThat(reopened().mightContain(1)).isTrue();
    millis.addAndGet(HOUR.toMillis() / 20);
    assertThat(reopened().mightContain(1)).isFalse();
  }

  @Test
  void aStepBackWithinATickCostsNoKeyItsTime() {
    FingerprintSet set = store.fingerprintSet(NAME, HOUR);
    set.add(1);
    millis.addAndGet(HOUR.toMillis() / 80 - 1);
    set.add(2);
    millis.addAndGet(-HOUR.toMillis() / 80 + 1);
    set.add(3);
    millis.addAndGet(HOUR.toMillis() + HOUR.toMillis() / 80);
    assertThat(set.mightContain(3)).isTrue();
  }

  @Test
  void aMergeThroughAHandleThatMissedARebuildKeepsTheFormsOfItsKeys() {
    FingerprintSet stale = store.fingerprintSet(NAME);
    stale.add(-1);
    try (SketchStore other = timed().open()) {
      Keys.add(other.fingerprintSet(NAME), 0, 60_000);
    }
    store.fingerprintSet("source").add("text");
    stale.merge(store.fingerprintSet("source"));
    assertThat(reopened().keyForms()).containsExactlyInAnyOrder(KeyForm.LONG, KeyForm.BYTES);
  }

  @Test
  void withoutACopierRepeatsStayCountedAndTheMaximumSizeHolds() throws IOException {
    FingerprintSet set = store.openOrCreate(NAME, FingerprintSetSpec.of().withMaxSize(1_060_000));
    set.add(0);
    Internals.kernelOf(set)
        .host
        .upkeep(
            "block",
            () -> {
              Keys.add(set, 0, 52_000);
              Keys.add(set, 0, 52_000);
              assertThat(set.approximateCount()).isCloseTo(52_000, withinPercentage(1));
              assertThat(LimitsTest.fillUntilRefused(set, 52_000)).isLessThan(104_000);
            });
    reopened().add(0);
    assertThat(Keys.found(reopened(), 0, 90_000)).isEqualTo(90_000);
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
  }

  @Test
  void aMergeFromASetThatGoesOnGrowingEndsWithItsEarlierKeys() throws Exception {
    FingerprintSet source = store.fingerprintSet("source");
    Keys.add(source, 0, 40_000);
    FingerprintSet target = store.fingerprintSet(NAME);
    try (SketchStore other = timed().open()) {
      Threads.run(
          2,
          thread -> {
            for (int round = 0; round < 10; round++) {
              if (thread == 0) {
                Keys.add(other.fingerprintSet("source"), 0, 40_000L * (round + 2));
              } else {
                target.merge(source);
              }
            }
          });
    }
    assertThat(Keys.found(target, 0, 40_000)).isEqualTo(40_000);
  }

  private SketchStore.Builder timed() {
    return SketchStore.builder(directory).clock(() -> Instant.ofEpochMilli(millis.get()));
  }

  private FingerprintSet reopened() {
    store.close();
    store = timed().open();
    return store.open(NAME, FingerprintSet.class);
  }
}
