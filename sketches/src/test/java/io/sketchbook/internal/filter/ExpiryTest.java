package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an expiring filter rotates: under load, after idling, and past dead or paused processes. */
@Tag("slow")
class ExpiryTest extends StoreFixture {
  private static final String NAME = "recent";
  private static final Duration WINDOW = Duration.ofHours(1);
  private static final long SPAN = WINDOW.toMillis() / 2;

  private final AtomicLong millis = new AtomicLong(1000 * SPAN);

  @BeforeEach
  void injectClock() {
    store.close();
    store = SketchStore.builder(directory).clock(() -> Instant.ofEpochMilli(millis.get())).open();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void theRateHoldsWithAWholeWindowsBurstInEveryGeneration(int generations) {
    int keys = 20_000;
    ExpiringBloomSpec spec = ExpiringBloomSpec.of(keys, 0.01, WINDOW).withGenerations(generations);
    ExpiringBloomFilter filter = store.openOrCreate(NAME, spec);
    for (long burst = 0; burst < generations + 4; burst++) {
      millis.addAndGet(WINDOW.toMillis() / generations);
      Keys.add(filter, burst * keys, (burst + 1) * keys);
    }
    long errors = Keys.falsePositives(filter, 1_000_000);
    assertThat(errors).isLessThan(Keys.atMostByChance(10_000));
    assertThat(filter.expectedFpp()).isCloseTo(errors / 1e6, withinPercentage(10));
    assertThat(fileOf(NAME)).hasSize(spec.sizeInBytes());
  }

  @Test
  void afterIdleDaysQueriesFindNothingAndWriteNothing() throws IOException {
    Keys.add(filter(), 0, 1000);
    injectClock();
    millis.addAndGet(Duration.ofDays(3).toMillis());
    ExpiringBloomFilter filter = filter();
    byte[] before = Files.readAllBytes(fileOf(NAME));
    assertThat(Keys.found(filter, 0, 1000)).isZero();
    assertThat(filter.mightContain(0)).isFalse();
    assertThat(filter.approximateCount()).isZero();
    assertThat(Files.readAllBytes(fileOf(NAME))).isEqualTo(before);
    assertThat(Keys.add(filter, 0, 1000)).isEqualTo(1000);
  }

  @Test
  void aFullGenerationRefusesKeysOnlyUntilTheNext() {
    ExpiringBloomFilter filter = filter();
    assertThatThrownBy(() -> LongStream.range(0, 50_000).forEach(filter::add))
        .isInstanceOf(SketchFullException.class);
    millis.addAndGet(SPAN);
    assertThat(LongStream.range(-5000, 0).filter(filter::add)).hasSize(5000);
  }

  @Test
  void oddWindowsAreRefused() {
    for (Duration window :
        new Duration[] {Duration.ZERO, WINDOW.negated(), Duration.ofSeconds(Long.MAX_VALUE)}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> store.expiringBloom(NAME, 10, 0.01, window))
          .withMessageContainingAll("window", "must be");
    }
  }

  /** No thread gets more than a span ahead of another, so no key expires during its race. */
  @Test
  void rotationsMakeNoSecondWinnerAndHideNoKey() throws Exception {
    int keys = 60_000;
    ExpiringBloomFilter filter = filter();
    AtomicIntegerArray wins = new AtomicIntegerArray(keys);
    AtomicIntegerArray positions = new AtomicIntegerArray(3);
    AtomicInteger front = new AtomicInteger();
    long start = millis.get();
    Threads.run(
        3,
        thread -> {
          for (int key = front.get(); key < keys; key = front.get()) {
            positions.set(thread, key);
            int slowest = IntStream.range(0, 3).map(positions::get).min().orElseThrow();
            if (key - slowest > 500) {
              LockSupport.parkNanos(50_000);
              continue;
            }
            millis.accumulateAndGet(start + key * SPAN / 500, Math::max);
            wins.addAndGet(key, filter.add(key) ? 1 : 0);
            if (!filter.mightContain(key)) {
              throw new AssertionError("key " + key + " is missing after its add returned");
            }
            front.compareAndSet(key, key + 1);
          }
        });
    assertThat(IntStream.range(0, keys).filter(key -> wins.get(key) != 1)).isEmpty();
  }

  @Test
  void aWipeThatAKillCutShortIsFinishedByTheNextRotation() throws Exception {
    ExpiringBloomFilter filter = filter();
    haltedWiper(filter).close();
    for (long span = 4; span < 10; span++) {
      addInNextSpan(filter, span);
      assertHoldsOnlyTheLastThreeSpans(filter, span);
    }
  }

  @Test
  void aPausedWiperStopsNobodyAndWipesNoLiveKeyWhenItResumes() throws Exception {
    ExpiringBloomFilter filter = filter();
    try (HaltedPuppet wiper = haltedWiper(filter)) {
      for (long span = 4; span < 10; span++) {
        addInNextSpan(filter, span);
      }
      wiper.resume();
      wiper.child().expect("0");
      assertThat(Keys.found(filter, 700, 1000)).isEqualTo(300);
    }
    // The wiper woke with the time at which it had stopped, which held the ring up for two spans.
    for (long span = 10; span < 15; span++) {
      addInNextSpan(filter, span);
    }
    assertHoldsOnlyTheLastThreeSpans(filter, 14);
  }

  @Test
  void aWriterThatDiesHoldingAClaimBlocksNobody() throws Exception {
    ExpiringBloomFilter filter = filter();
    HaltedPuppet.at(KillPoint.HOLDING_A_CLAIM, directory, NAME, "clock " + millis, "add 0 1")
        .close();
    assertThat(filter.add(0)).as("the dead writer won it").isFalse();
    assertThat(Keys.add(filter, 1, 5000)).isEqualTo(4999);
  }

  private ExpiringBloomFilter filter() {
    return store.expiringBloom(NAME, 10_000, 1e-9, WINDOW);
  }

  /** Fills spans 0 to 3, and stops the process that starts span 3 while it wipes span 0. */
  private HaltedPuppet haltedWiper(ExpiringBloomFilter filter) throws Exception {
    for (long span = 0; span < 3; span++) {
      addInNextSpan(filter, span);
    }
    HaltedPuppet wiper =
        HaltedPuppet.at(
            KillPoint.IN_MID_WIPE,
            directory,
            NAME,
            "clock " + (millis.get() + SPAN),
            "add 900 901");
    wiper.child().readLine();
    addInNextSpan(filter, 3);
    return wiper;
  }

  private void addInNextSpan(ExpiringBloomFilter filter, long span) {
    millis.addAndGet(SPAN);
    assertThat(Keys.add(filter, span * 100, (span + 1) * 100)).isEqualTo(100);
  }

  private static void assertHoldsOnlyTheLastThreeSpans(ExpiringBloomFilter filter, long span) {
    assertThat(Keys.found(filter, 0, (span - 2) * 100)).isZero();
    assertThat(Keys.found(filter, (span - 2) * 100, (span + 1) * 100)).isEqualTo(300);
  }
}
