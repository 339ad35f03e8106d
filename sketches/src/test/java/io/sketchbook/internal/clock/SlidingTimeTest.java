package io.sketchbook.internal.clock;

import static io.sketchbook.format.internal.TickWords.LATEST_TICK_OFFSET;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.CountMinSpec;
import io.sketchbook.FingerprintSet;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.SlidingCountMinSpec;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.internal.TickWords;
import io.sketchbook.support.SettableClock;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The moments at which a sliding sketch forgets. */
class SlidingTimeTest extends StoreFixture {
  private static final Duration SLICE = Duration.ofMinutes(6);
  private static final Duration WINDOW = Duration.ofHours(1);
  private static final SlidingCountMinSpec SPEC = CountMinSpec.ofSize(64, 2).sliding(WINDOW);

  private final SettableClock clock = new SettableClock();

  @BeforeEach
  void injectTheClock() {
    reopenWith(clock);
  }

  @Test
  void aReaderThatWatchedAnEmptySketchSeesItsFirstAdd() {
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    FingerprintSet set = store.fingerprintSet("set", WINDOW);
    try (SketchStore watcher = SketchStore.builder(directory).clock(clock).readOnly().open()) {
      SlidingCountMin watchedCounts = watcher.open("counts", SlidingCountMin.class);
      FingerprintSet watchedSet = watcher.open("set", FingerprintSet.class);
      for (int day = 0; day < 2; day++) {
        clock.pass(Duration.ofDays(1));
        assertThat(watchedCounts.estimate("key")).isZero();
        assertThat(watchedSet.mightContain("key")).isFalse();
      }
      counts.add("key");
      set.add("key");
      assertThat(watchedCounts.estimate("key")).isOne();
      assertThat(watchedSet.mightContain("key")).isTrue();
    }
  }

  @Test
  void aSpanOfNoWholeNumberOfSlicesIsRoundedUpByLessThanOne() {
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    counts.add("key");
    clock.pass(SLICE.plusMinutes(1).minusMillis(1));
    assertThat(counts.estimate("key", Duration.ofMinutes(1))).isOne();
    clock.pass(Duration.ofMillis(1));
    assertThat(counts.estimate("key", Duration.ofMinutes(1))).isZero();
  }

  @Test
  void aClockWithoutATimerThatGoesBackAndReturnsCostsNoCount() {
    AtomicLong minutes = new AtomicLong(60_000);
    AtomicLong behind = new AtomicLong();
    InstantSource plain = () -> Instant.ofEpochSecond(60 * (minutes.get() - behind.get()));
    reopenWith(plain);
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    try (SketchStore watcher = SketchStore.builder(directory).clock(plain).readOnly().open()) {
      SlidingCountMin watched = watcher.open("counts", SlidingCountMin.class);
      counts.add("key");
      behind.set(24 * 60);
      assertThat(watched.estimate("key")).isOne();
      assertThat(counts.add("key")).isEqualTo(2);
      minutes.addAndGet(20);
      assertThat(counts.add("key")).isEqualTo(3);

      behind.set(0);
      assertThat(watched.estimate("key")).isEqualTo(3);
      assertThat(counts.add("key")).isEqualTo(4);
      minutes.addAndGet(50);
      assertThat(watched.estimate("key")).isEqualTo(2);
    }
  }

  @Test
  void theSystemsClockIsCheckedInAnyZoneAndNoOtherIs() {
    Clock seoul = Clock.system(ZoneId.of("Asia/Seoul"));
    assertThat(WallClock.of(seoul)).isSameAs(WallClock.of(InstantSource.system()));
    assertThat(WallClock.of(Clock.offset(seoul, SLICE))).isInstanceOf(WallClock.Believed.class);
  }

  @Test
  void anExpiredKeyIsNotListedForTheCountsOfOthers() {
    SlidingTopK top = store.openOrCreate("top", TopKSpec.of(5).withCounters(1, 1).sliding(WINDOW));
    top.add("old");
    clock.pass(WINDOW.multipliedBy(2));
    top.add("new");
    assertThat(top.top()).hasToString("[new=1]");
  }

  @Test
  void aFullCounterReadsAsTheMaximumUntilItsSliceHasPassed() {
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    long promised = 8_000_000_000L * SLICE.toSeconds();
    assertThat(counts.add("key", promised)).isEqualTo(promised);
    assertThat(counts.add("key", promised)).isEqualTo(Long.MAX_VALUE);
    clock.pass(WINDOW);
    assertThat(counts.add("key", 3)).isEqualTo(Long.MAX_VALUE);
    clock.pass(SLICE);
    assertThat(counts.estimate("key")).isEqualTo(3);
  }

  /** With slices of 1 ms, both kinds of word keep only low bits of a tick that passes 2^40. */
  @Test
  void aWindowAcrossTheWrapOfTheTicksIsWhole() {
    Duration window = Duration.ofMillis(10);
    SlidingCountMin counts = store.openOrCreate("counts", SPEC.plain().sliding(window));
    SlidingHyperLogLog keys = store.openOrCreate("keys", HyperLogLogSpec.of(12).sliding(window));
    counts.add("first");
    keys.add("first");
    clock.pass(Duration.ofMillis((1L << 40) - 100));
    for (int i = 0; i < 200; i++) {
      clock.pass(Duration.ofMillis(1));
      keys.add(i);
      assertThat(counts.add("key")).isEqualTo(Math.min(i + 1, 11));
      assertThat(keys.estimate()).isBetween(Math.min(i + 1L, 10), 12L);
    }
  }

  @Test
  void timeStandsAndGoesOnWhenAnInjectedClockGoesBack() {
    AtomicLong millis = new AtomicLong(Duration.ofDays(100).toMillis());
    reopenWith(() -> Instant.ofEpochMilli(millis.get()));
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    counts.add("key");
    millis.addAndGet(Duration.ofDays(50).toMillis());
    assertThat(counts.estimate("key")).as("while the clock is ahead").isZero();
    millis.addAndGet(-Duration.ofDays(50).toMillis());
    assertThat(counts.estimate("key")).as("once it has returned").isOne();
    millis.addAndGet(-Duration.ofDays(50).toMillis());
    assertThat(counts.add("key")).isEqualTo(2);
    millis.addAndGet(WINDOW.toMillis());
    assertThat(counts.estimate("key")).isEqualTo(2);
    millis.addAndGet(SLICE.toMillis());
    assertThat(counts.estimate("key")).isZero();
  }

  @Test
  void aSnapshotAgesWhileItLiesAndAcrossAReboot() {
    store.openOrCreate("counts", SPEC).add("key");
    byte[] snapshot = Snapshots.of(store, "counts");
    clock.pass(WINDOW);
    store.close();
    clock.reboot();
    reopenWith(clock);
    SlidingCountMin copy = (SlidingCountMin) Snapshots.restore(store, "copy", snapshot);
    assertThat(copy.estimate("key")).isOne();
    clock.pass(SLICE);
    assertThat(copy.estimate("key")).isZero();
  }

  /** The disk has the newest counts, but the time as it was at the last sync. */
  @Test
  void aPowerLossThatKeepsOlderClockWordsLosesNoSyncedAdd() throws IOException {
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    counts.add("key");
    byte[] synced = Files.readAllBytes(fileOf("counts"));
    clock.pass(SLICE);
    counts.add("key", 10);
    store.close();
    byte[] disk = Files.readAllBytes(fileOf("counts"));
    ByteBuffer words = ByteBuffer.wrap(disk).order(ByteOrder.LITTLE_ENDIAN);
    long latest = words.getLong(LATEST_TICK_OFFSET);
    words.put(0, synced, 0, TickWords.END_OFFSET);
    assertThat(words.getLong(LATEST_TICK_OFFSET)).isLessThan(latest);
    Files.write(fileOf("counts"), disk);
    reboot("counts");
    clock.reboot();
    reopenWith(clock);
    counts = store.openOrCreate("counts", SPEC);
    assertThat(counts.mayHaveLostAdds()).isTrue();
    assertThat(counts.add("key", 100)).isEqualTo(111);
    clock.pass(WINDOW);
    assertThat(counts.estimate("key")).isEqualTo(110);
  }

  @Test
  void aHandleFollowsAReplacementWithAnotherWindow() {
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    counts.add("key", 100);
    store.openOrCreate("staged", SPEC.plain().sliding(WINDOW.multipliedBy(2))).add("key");
    store.replace("counts", "staged");
    clock.pass(WINDOW.multipliedBy(2));
    assertThat(counts.estimate("key", WINDOW.multipliedBy(2))).isOne();
    assertThat(counts.add("key")).isEqualTo(2);
    assertThat(counts.estimate("key", WINDOW)).isOne();
  }
}
