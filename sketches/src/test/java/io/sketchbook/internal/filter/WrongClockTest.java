package io.sketchbook.internal.filter;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.clock.WallClock;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An expiring filter under clocks that jump unannounced, and processes that come and go. */
@Tag("slow")
class WrongClockTest extends StoreFixture {
  private static final String NAME = "recent";
  private static final Duration WINDOW = ofHours(1);
  private static final Duration SPAN = WINDOW.dividedBy(2);
  private static final Duration YEAR = ofDays(365);

  private Instant now = Instant.parse("2026-01-01T00:10:00Z");

  @ParameterizedTest
  @ValueSource(strings = {"PT1H", "PT90M", "PT2H", "P365D", "P36500D"})
  void afterOneAddFromTheFutureAnOpenFilterRotatesWithinAWindow(Duration error) {
    try (SketchStore timed = openOffBy(Duration.ZERO)) {
      ExpiringBloomFilter filter = filterOf(timed);
      now = now.plus(error);
      filter.add(-1);
      now = now.minus(error);
      Keys.add(filter, 0, 1000);
      long headroom = filter.load().headroom();
      for (int span = 0; span < 2; span++) {
        now = now.plus(SPAN);
        filter.add(-2);
      }
      assertThat(filter.load().headroom()).isGreaterThan(headroom + 900);
      assertThat(Keys.found(filter, 0, 1000)).isEqualTo(1000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"itself", "restored", "copied"})
  void afterOneAddAYearAheadProcessesThatComeAndGoForgetAgain(String how) {
    inNewProcess(YEAR, filter -> filter.add(-1));
    try (SketchStore ahead = openOffBy(YEAR)) {
      if (how.equals("restored")) {
        ahead.snapshot(NAME, scratch.resolve("backup"));
        ahead.restore(NAME, scratch.resolve("backup"));
      } else if (how.equals("copied")) {
        ahead.copy(NAME, filterOf(ahead));
      }
    }
    for (int span = 0; span < 8; span++) {
      assertThat(add(Duration.ZERO, 500L * span, 500L * (span + 1))).isEqualTo(500);
      now = now.plus(SPAN);
    }
    assertThat(found(Duration.ZERO, 0, 3000)).isZero();
    assertThat(found(Duration.ZERO, 3000, 4000)).isEqualTo(1000);
  }

  @Test
  void everyGenerationThatALeapEndedComesBackWithTheClock() {
    for (int span = 0; span < 3; span++) {
      now = now.plus(SPAN);
      add(Duration.ZERO, 100L * span, 100L * (span + 1));
    }
    add(YEAR, 300, 400);
    assertThat(found(Duration.ZERO, 0, 400)).isEqualTo(400);
    assertThat(add(Duration.ZERO, 0, 400)).isZero();
  }

  @Test
  void aClockThatStartsYearsBehindAndIsThenSetRightLosesNoKey() {
    add(Duration.ZERO, 0, 100);
    assertThat(add(YEAR.multipliedBy(-50), 0, 200)).isEqualTo(100);
    now = now.plus(ofMinutes(5));
    assertThat(add(Duration.ZERO, 0, 300)).isEqualTo(100);
    now = now.plus(WINDOW);
    assertThat(found(Duration.ZERO, 0, 300)).isEqualTo(300);
    now = now.plus(WINDOW);
    assertThat(found(Duration.ZERO, 0, 300)).isZero();
  }

  @Test
  void shortLivedProcessesWhoseClocksDisagreeKeepEachOthersKeys() {
    add(YEAR, -1, 0);
    for (int run = 0; run < 12; run++) {
      now = now.plus(ofMinutes(5));
      assertThat(add(run % 2 == 0 ? Duration.ZERO : YEAR, 0, run + 1L)).isOne();
    }
  }

  @Test
  void aReaderAloneForgetsAWordFromTheFuture() {
    add(YEAR, 0, 100);
    try (SketchStore readOnly = SketchStore.builder(directory).clock(() -> now).readOnly().open()) {
      ExpiringBloomFilter filter = filterOf(readOnly);
      assertThat(Keys.found(filter, 0, 100)).isEqualTo(100);
      now = now.plus(WINDOW.multipliedBy(3));
      assertThat(Keys.found(filter, 0, 100)).isZero();
    }
  }

  /**
   * The query reads the current table before the key is there, and the others after it has left.
   */
  @Test
  void aQueryThatSleepsUntilTheRotationWordRecursStillFindsARenewedKey() throws Exception {
    for (int span = 0; span < 3; span++) {
      now = now.plus(SPAN);
      add(Duration.ZERO, span, span + 1L);
    }
    long word = rotationWord();
    try (HaltedPuppet reader =
        HaltedPuppet.at(
            KillPoint.BEFORE_A_QUERY_READS_ITS_SECOND_TABLE,
            directory,
            NAME,
            "clock " + now.toEpochMilli(),
            "found 1 2")) {
      reader.child().readLine();
      try (SketchStore timed = openOffBy(SPAN.multipliedBy(-5))) {
        ExpiringBloomFilter filter = filterOf(timed);
        for (int span = 0; span < 6; span++) {
          filter.add(span == 0 || span == 2 || span == 5 ? 1 : 0);
          now = now.plus(SPAN);
        }
      }
      assertThat(rotationWord()).isEqualTo(word);
      reader.resume();
      reader.child().expect("1");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theSystemsClockGivesTheMachinesStartAsItsOrigin() throws IOException {
    String boot =
        Files.readAllLines(Path.of("/proc/stat")).stream()
            .filter(line -> line.startsWith("btime "))
            .findFirst()
            .orElseThrow();
    assertThat(WallClock.of(InstantSource.system()).origin())
        .isCloseTo(1000 * Long.parseLong(boot.substring("btime ".length())), within(5000L));
  }

  private long rotationWord() throws IOException {
    return editHeader(NAME, Header.ROTATION_OFFSET, word -> word);
  }

  private long add(Duration error, long from, long to) {
    return inNewProcess(error, filter -> Keys.add(filter, from, to));
  }

  private long found(Duration error, long from, long to) {
    return inNewProcess(error, filter -> Keys.found(filter, from, to));
  }

  /** A new store knows only what the file says, as a new process does. */
  private <T> T inNewProcess(Duration error, Function<ExpiringBloomFilter, T> work) {
    try (SketchStore timed = openOffBy(error)) {
      return work.apply(filterOf(timed));
    }
  }

  private SketchStore openOffBy(Duration error) {
    return SketchStore.builder(directory).clock(() -> now.plus(error)).open();
  }

  private static ExpiringBloomFilter filterOf(SketchStore store) {
    return store.expiringBloom(NAME, 1500, 1e-9, WINDOW);
  }
}
