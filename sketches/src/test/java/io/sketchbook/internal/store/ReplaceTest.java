package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.MembershipFilter;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Puppet;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Replacing a sketch under open handles, and names that hold another kind. */
@Tag("slow")
class ReplaceTest extends StoreFixture {
  private static final String LIVE = "live";
  private static final String STAGED = "staged";

  static List<FilterFactory> kinds() {
    return List.of(
        BloomSpec::of,
        ScalableBloomSpec::of,
        CountingBloomSpec::of,
        (keys, fpp) -> ExpiringBloomSpec.of(keys, fpp, Duration.ofDays(1)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void handlesToEitherNameGoOnWithTheStagedSketch(FilterFactory kind) throws IOException {
    MembershipFilter live = store.openOrCreate(LIVE, kind.of(100, 1e-6));
    MembershipFilter staged = store.openOrCreate(STAGED, kind.of(50_000, 1e-9));
    live.add(-1);
    staged.add(0);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      MembershipFilter reader = readOnly.open(LIVE, MembershipFilter.class);
      store.replace(LIVE, STAGED);
      assertThat(List.of(live.add(1), staged.add(2), live.add(2)))
          .containsExactly(true, true, false);
      assertThat(List.of(live, staged, reader))
          .allSatisfy(
              handle -> {
                assertThat(Keys.found(handle, 0, 3)).isEqualTo(3);
                assertThat(handle.mightContain(-1)).isFalse();
                assertThat(handle.name()).isEqualTo(LIVE);
                assertThat(handle.spec()).isEqualTo(kind.of(50_000, 1e-9));
              });
    }
    assertThat(filesIn(directory)).containsExactly(fileOf(LIVE));
  }

  @Test
  void handlesInOtherProcessesMoveAndAreToldOfADelete() throws IOException {
    filter(LIVE);
    filter(STAGED);
    try (ChildJvms children = new ChildJvms()) {
      ChildJvm ofLive = children.start(Puppet.class, directory, LIVE);
      ChildJvm ofStaged = children.start(Puppet.class, directory, STAGED);
      assertThat(Puppet.ask(ofLive, "add -100 0")).isEqualTo("100");
      assertThat(Puppet.ask(ofStaged, "add 0 100")).isEqualTo("100");
      store.replace(LIVE, STAGED);
      assertThat(Puppet.ask(ofStaged, "add 0 5000")).isEqualTo("4900");
      assertThat(Puppet.ask(ofLive, "add 0 6000")).isEqualTo("1000");
      assertThat(Keys.found(filter(LIVE), -100, 6000)).isEqualTo(6000);

      store.delete(LIVE);
      ScalableBloomFilter recreated = store.scalableBloom(LIVE, 77, 1e-9);
      assertThat(Puppet.ask(ofLive, "add 7000 7001")).contains("deleted");
      assertThat(Puppet.ask(ofStaged, "found 0 1")).contains("deleted");
      assertThat(recreated.approximateCount()).isZero();
    }
  }

  @Test
  void handlesThatSleptThroughSeveralReplacementsWakeUpWithTheLiveSketch() {
    ScalableBloomFilter live = filter(LIVE);
    ScalableBloomFilter firstStaged = filter(STAGED);
    store.replace(LIVE, STAGED);
    filter(STAGED);
    store.replace(LIVE, STAGED);
    ScalableBloomFilter thirdStaged = filter(STAGED);
    live.add(0);
    firstStaged.add(1);
    assertThat(Keys.found(filter(LIVE), 0, 2)).isEqualTo(2);
    assertThat(thirdStaged.approximateCount()).isZero();
    assertThat(firstStaged.name()).isEqualTo(LIVE);
  }

  @Test
  void anAddThatAReplacementOvertakesIsMadeAgain() throws Exception {
    filter(LIVE);
    try (HaltedPuppet adder =
        HaltedPuppet.at(KillPoint.BEFORE_A_BATCH_SETS_BITS, directory, LIVE, "add 0 100")) {
      filter(STAGED);
      store.replace(LIVE, STAGED);
      adder.resume();
      adder.child().expect("100");
    }
    assertThat(Keys.found(filter(LIVE), 0, 100)).isEqualTo(100);
  }

  @Test
  void noCallFailsOrSeesAGapWhileReplacementsGoOn() throws Exception {
    filter(LIVE).add(-1);
    AtomicBoolean done = new AtomicBoolean();
    Threads.run(
        3,
        thread -> {
          try (SketchStore own = SketchStore.open(directory)) {
            MembershipFilter live = own.open(LIVE, MembershipFilter.class);
            for (int round = 0; thread == 0 && round < 30; round++) {
              filter(STAGED).add(-1);
              store.replace(LIVE, STAGED);
            }
            done.compareAndSet(false, thread == 0);
            for (long key = 0; !done.get(); key++) {
              live.add(key % 3000);
              assertThat(live.mightContain(-1)).isTrue();
              assertThat(own.find(LIVE, Sketch.class)).isPresent();
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "AFTER_THE_STAGED_FILES_ANNOUNCEMENT, false",
    "BEFORE_THE_RENAME, false",
    "AFTER_THE_RENAME, true"
  })
  void aPauseAndThenAKillBetweenTheStepsHarmNobody(KillPoint point, boolean renamed)
      throws Exception {
    ScalableBloomFilter live = filter(LIVE);
    ScalableBloomFilter staged = filter(STAGED);
    live.add(-1);
    try (HaltedPuppet replacer = HaltedPuppet.at(point, directory, LIVE, "replace live staged")) {
      Keys.add(live, 0, 2000);
      Keys.add(staged, 2000, 4000);
      replacer.child().kill();
    }
    Keys.add(live, 4000, 5000);
    assertThat(live.mightContain(-1)).isEqualTo(!renamed);
    assertThat(Keys.found(filter(LIVE), 0, 5000)).isEqualTo(renamed ? 5000 : 3000);
    assertThat(store.names()).isEqualTo(renamed ? List.of(LIVE) : List.of(LIVE, STAGED));
    if (!renamed) {
      store.replace(LIVE, STAGED);
    }
    staged.add(5000);
    assertThat(live.mightContain(5000)).isTrue();
    assertThat(Keys.found(live, 2000, 4000)).isEqualTo(2000);
  }

  @Test
  void aRefusedReplacementChangesNothing() {
    ScalableBloomFilter live = filter(LIVE);
    live.add(1);
    assertThatThrownBy(() -> store.replace(LIVE, STAGED))
        .isInstanceOf(NoSuchSketchException.class)
        .hasMessageContaining(STAGED);
    assertThatIllegalArgumentException().isThrownBy(() -> store.replace(LIVE, LIVE));
    store.countingBloom(STAGED, 100, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.replace(LIVE, STAGED))
        .withMessageContainingAll("scalable-bloom", "counting-bloom");
    assertThat(live.mightContain(1)).isTrue();
    assertThat(store.names()).containsExactly(LIVE, STAGED);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aNameThatHoldsAnotherKindIsRefusedShowingBoth(FilterFactory kind) {
    FilterSpec<?> stored = kind.of(100, 0.01);
    MembershipFilter filter = store.openOrCreate(LIVE, stored);
    assertThat(kinds().stream().map(other -> other.of(100, 0.01)).filter(s -> !s.equals(stored)))
        .hasSize(3)
        .allSatisfy(
            asked ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> store.openOrCreate(LIVE, asked))
                    .withMessageContainingAll(stored.toString(), asked.toString()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.open(LIVE, HyperLogLog.class))
        .withMessageContainingAll(stored.toString(), "HyperLogLog");
    assertThat(filter.add(1)).isTrue();
  }

  private ScalableBloomFilter filter(String name) {
    return store.scalableBloom(name, 1000, 1e-9);
  }
}
