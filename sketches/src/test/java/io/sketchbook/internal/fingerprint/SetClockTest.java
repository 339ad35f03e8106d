package io.sketchbook.internal.fingerprint;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.SettableClock;
import io.sketchbook.support.StoreFixture;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key of a set with an hour to live, under a system clock that is set after 20 minutes. */
@Tag("slow")
class SetClockTest extends StoreFixture {
  private static final String NAME = "set";
  private static final int KEY = 1;

  private final SettableClock clock = new SettableClock();

  @ParameterizedTest
  @ValueSource(strings = {"PT10M", "P3650D", "-PT10M", "-P3650D"})
  void aWriterAReaderAndALaterProcessAllGoByTheTrueTime(Duration error) {
    try (SketchStore writing = open().open();
        SketchStore reading = open().readOnly().open()) {
      FingerprintSet writer = setOf(writing);
      FingerprintSet reader = setOf(reading);
      writer.add(KEY);
      assertThat(reader.mightContain(KEY)).isTrue();
      clock.pass(ofMinutes(20));
      clock.setOffBy(error);
      clock.pass(ofMinutes(40));
      for (boolean isHeld : new boolean[] {true, false}) {
        assertThat(reader.mightContain(KEY)).isEqualTo(isHeld);
        assertThat(isHeldForANewProcess()).isEqualTo(isHeld);
        assertThat(writer.add(isHeld ? 2 : 3)).isTrue();
        assertThat(writer.mightContain(KEY)).isEqualTo(isHeld);
        assertThat(reader.mightContain(KEY)).isEqualTo(isHeld);
        clock.pass(ofMinutes(3));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"P3650D", "-P3650D"})
  void aStepThatAWriterHasSeenOutlastsARebuildAndAReboot(Duration error) {
    inNewProcess(set -> set.add(KEY));
    clock.pass(ofMinutes(20));
    clock.setOffBy(error);
    assertThat(inNewProcess(set -> Keys.add(set, 2, 60_002) == 60_000)).isTrue();
    clock.reboot();
    assertGoesAfter(ofMinutes(40), this::isHeldForANewProcess);
  }

  @Test
  void theTimeThatAMachineIsDownCounts() {
    inNewProcess(set -> set.add(KEY));
    clock.pass(ofMinutes(20));
    clock.reboot();
    assertGoesAfter(ofMinutes(40), this::isHeldForANewProcess);
  }

  @Test
  void aMachineThatStartsYearsBehindAndIsThenSetRightLosesNoKey() {
    inNewProcess(set -> set.add(KEY));
    clock.pass(ofMinutes(21));
    inNewProcess(set -> set.add(2));
    clock.reboot();
    clock.setOffBy(Duration.ofDays(-3650));
    inNewProcess(set -> set.add(3));
    clock.pass(ofMinutes(9));
    clock.setOffBy(Duration.ZERO);
    assertGoesAfter(ofMinutes(30), this::isHeldForANewProcess);
  }

  @Test
  void aReaderAloneForgetsOnAMachineThatStartsYearsBehind() {
    inNewProcess(set -> set.add(KEY));
    clock.reboot();
    clock.setOffBy(Duration.ofDays(-3650));
    try (SketchStore reading = open().readOnly().open()) {
      FingerprintSet reader = setOf(reading);
      assertThat(reader.mightContain(KEY)).isTrue();
      assertGoesAfter(ofMinutes(60), () -> reader.mightContain(KEY));
    }
  }

  private void assertGoesAfter(Duration timeLeft, BooleanSupplier isHeld) {
    clock.pass(timeLeft);
    assertThat(isHeld.getAsBoolean()).as("held for its time to live").isTrue();
    clock.pass(ofMinutes(3));
    assertThat(isHeld.getAsBoolean()).as("held 3 minutes later").isFalse();
  }

  private boolean isHeldForANewProcess() {
    return inNewProcess(set -> set.mightContain(KEY));
  }

  /** A new store knows only what the file says, as a new process does. */
  private boolean inNewProcess(Predicate<FingerprintSet> work) {
    try (SketchStore timed = open().open()) {
      return work.test(setOf(timed));
    }
  }

  private SketchStore.Builder open() {
    return SketchStore.builder(directory).clock(clock);
  }

  private static FingerprintSet setOf(SketchStore store) {
    return store.fingerprintSet(NAME, Duration.ofHours(1));
  }
}
