package io.sketchbook.internal.fingerprint;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.MidRebuild;
import io.sketchbook.support.SettableClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SetMergeTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final SettableClock clock = new SettableClock();
  private final SketchStore store = SketchStore.temporary(clock);

  @AfterEach
  void closeStore() {
    store.close();
  }

  static Stream<Arguments> otherSpecs() {
    return Stream.of(
        Arguments.of(FingerprintSetSpec.of(), "window is PT0S in the source and PT1H"),
        Arguments.of(FingerprintSetSpec.of(ofMinutes(5)), "window is PT5M in the source and PT1H"),
        Arguments.of(FingerprintSetSpec.of(HOUR).withoutRenewal(), "renews is false in the source"),
        Arguments.of(FingerprintSetSpec.of(HOUR).withSeed(7), "seed is 7 in the source and 0"));
  }

  @ParameterizedTest
  @MethodSource("otherSpecs")
  void aSetThatHashesOrForgetsOtherwiseIsRefused(FingerprintSetSpec spec, String reason) {
    FingerprintSet target = store.fingerprintSet("target", HOUR);
    FingerprintSet source = store.openOrCreate("source", spec);
    source.add(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.merge(source))
        .withMessageContaining(reason);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.merge("target", List.of("source")))
        .withMessageContaining(reason);
    assertThat(target.approximateCount()).isZero();
  }

  @Test
  void aUnionPastTheMaximumSizeIsRefusedAndChangesNothing() {
    FingerprintSet target =
        store.openOrCreate("target", FingerprintSetSpec.of().withMaxSize(600_000));
    FingerprintSet source = store.fingerprintSet("source");
    Keys.add(target, 0, 30_000);
    Keys.add(source, 0, 30_000);
    target.merge(source);
    Keys.add(source, 30_000, 60_000);
    assertThatThrownBy(() -> target.merge(source)).isInstanceOf(SketchFullException.class);
    assertThatThrownBy(() -> store.merge("target", List.of("source")))
        .isInstanceOf(SketchFullException.class);
    assertThat(Keys.found(target, 0, 60_000)).isEqualTo(30_000);
  }

  @Test
  void aSourceInMidRebuildGivesItsKeysButNotThoseItHasRemoved() {
    FingerprintSet target = store.fingerprintSet("target");
    FingerprintSet source = store.fingerprintSet("source");
    MidRebuild.keep(
        source,
        () -> {
          Keys.add(source, 0, 100_000);
          LongStream.range(0, 1000).forEach(source::remove);
          target.merge(source);
          target.merge(source);
        });
    assertThat(Keys.found(target, 1000, 100_000)).isEqualTo(99_000);
    assertThat(target.approximateCount()).isEqualTo(99_000);
  }

  @Test
  void aKeyKeepsTheTimeThatItHasLeftInANewTarget() {
    store.fingerprintSet("source", HOUR).add(1);
    clock.pass(ofMinutes(50));
    store.merge("target", List.of("source"));
    assertGoesAfter(ofMinutes(10));
  }

  /** A tick has 45 seconds, and the two sets begin at different points of one. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 30, 44})
  void aKeyKeepsTheTimeThatItHasLeftWheneverTheTargetWasMade(int seconds) {
    store.fingerprintSet("target", HOUR).add(0);
    clock.pass(HOUR.plusSeconds(seconds));
    FingerprintSet source = store.fingerprintSet("source", HOUR);
    source.add(0);
    clock.pass(ofSeconds(44));
    source.add(1);
    clock.pass(ofSeconds(1000));
    store.fingerprintSet("target", HOUR).merge(source);
    assertGoesAfter(HOUR.minusSeconds(1000));
  }

  @Test
  void setsThatKeepMergingEachOtherStillForget() {
    FingerprintSet source = store.fingerprintSet("source", HOUR);
    FingerprintSet target = store.fingerprintSet("target", HOUR);
    source.add(1);
    for (int step = 0; step < 126; step++) {
      clock.pass(ofSeconds(30));
      target.merge(source);
      source.merge(target);
    }
    assertThat(List.of(source, target)).noneMatch(set -> set.mightContain(1));
  }

  private void assertGoesAfter(Duration timeLeft) {
    FingerprintSet target = store.fingerprintSet("target", HOUR);
    clock.pass(timeLeft);
    assertThat(target.mightContain(1)).as("held for its time to live").isTrue();
    clock.pass(ofMinutes(3));
    assertThat(target.mightContain(1)).as("held 3 minutes later").isFalse();
  }
}
