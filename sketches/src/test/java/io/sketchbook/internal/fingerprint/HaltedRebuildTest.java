package io.sketchbook.internal.fingerprint;

import static io.sketchbook.support.DueSet.END;
import static io.sketchbook.support.DueSet.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.FingerprintSet;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.SketchStore;
import io.sketchbook.support.DueSet;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Snapshots;
import io.sketchbook.testkit.Threads;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What others can do while a real process stands still in a rebuild, and after it is killed. */
@Tag("slow")
class HaltedRebuildTest extends MidRebuildFixture {
  private static final String OTHER = "other";

  @Test
  void aCopierThatIsPausedAndThenKilledHoldsUpNobodyAndLosesNothing() throws Exception {
    aRebuilderThatIsPausedAndThenKilledHoldsUpNobodyAndLosesNothing(KillPoint.HALF_COPIED);
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("everyPoint")
  void aRebuilderThatIsPausedAndThenKilledHoldsUpNobodyAndLosesNothing(KillPoint point)
      throws Exception {
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      FingerprintSet reader = readOnly.open(NAME, FingerprintSet.class);
      FingerprintSet sleeper = readOnly.open(NAME, FingerprintSet.class);
      FingerprintSet set = store.fingerprintSet(NAME);
      try (HaltedPuppet rebuilder = rebuilderAt(point)) {
        DueSet.assertWhole(reader, END);
        removeAndGrow(set);
        DueSet.assertHolds(reader, 2 * REMOVED, GROWN);
        rebuilder.child().kill();
      }
      assertThat(Keys.add(set, 2 * REMOVED, GROWN + 1000)).isEqualTo(1000);
      store.close();
      DueSet.assertTheNextWriterFinishes(directory, NAME, GROWN + 1000);
      DueSet.assertHolds(reader, 2 * REMOVED, GROWN + 1000);
      DueSet.assertHolds(sleeper, 2 * REMOVED, GROWN + 1000);
      assertThat(reader.sizeInBytes()).isGreaterThan(6 * DueSet.BYTES);
    }
    assertARebootRaisesNoAlarm();
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("everyPoint")
  void aRebuilderThatWakesAfterTwoMoreRebuildsUndoesNothing(KillPoint point) throws Exception {
    FingerprintSet set = store.fingerprintSet(NAME);
    try (HaltedPuppet rebuilder = rebuilderAt(point)) {
      removeAndGrow(set);
      long wins = set.add(TRIGGER) ? 1 : 0;
      assertThat(wins + Long.parseLong(finish(rebuilder))).as("winners").isOne();
    }
    DueSet.assertHolds(set, 2 * REMOVED, GROWN);
    store.close();
    DueSet.assertTheNextWriterFinishes(directory, NAME, GROWN);
    assertARebootRaisesNoAlarm();
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("everyPoint")
  void aWriterClosesItsStoreWhileARebuilderIsPaused(KillPoint point) throws Exception {
    try (HaltedPuppet rebuilder = rebuilderAt(point)) {
      removeAndGrow(store.fingerprintSet(NAME));
      Thread closer = new Thread(store::close);
      closer.start();
      Threads.await("the store is closed", () -> !closer.isAlive());
      finish(rebuilder);
    }
    DueSet.assertTheNextWriterFinishes(directory, NAME, GROWN);
    assertARebootRaisesNoAlarm();
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("everyPoint")
  void snapshotsAndCopiesAreWhole(KillPoint point) throws Exception {
    FingerprintSet set = store.fingerprintSet(NAME);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory);
        SketchStore backups = SketchStore.open(scratch.resolve("backups"));
        HaltedPuppet rebuilder = rebuilderAt(point)) {
      byte[] untouched = Snapshots.of(readOnly, NAME);
      byte[] disturbed = Snapshots.of(store, NAME, () -> removeAndGrow(set));
      byte[] grown = Snapshots.of(readOnly, NAME);
      backups.copy("copy", set);
      rebuilder.child().kill();

      DueSet.assertWhole((FingerprintSet) Snapshots.restore(backups, "a", untouched), END);
      FingerprintSet early = (FingerprintSet) Snapshots.restore(backups, "b", disturbed);
      assertThat(Keys.found(early, 0, REMOVED)).isZero();
      assertThat(Keys.found(early, 2 * REMOVED, END)).isEqualTo(END - 2 * REMOVED);
      FingerprintSet late = (FingerprintSet) Snapshots.restore(backups, "c", grown);
      DueSet.assertHolds(late, 2 * REMOVED, GROWN);
      DueSet.assertHolds(backups.fingerprintSet("copy"), 2 * REMOVED, GROWN);
      assertThat(filesIn(backups.directory())).hasSize(4);
    }
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("beforeThePromotion")
  void aReplacementStandsAndGetsTheAddsOfStaleHandles(KillPoint point) throws Exception {
    try (SketchStore idle = SketchStore.open(directory);
        HaltedPuppet rebuilder = rebuilderAt(point)) {
      FingerprintSet stale = idle.fingerprintSet(NAME);
      FingerprintSet set = store.fingerprintSet(NAME);
      removeAndGrow(set);
      Keys.add(store.fingerprintSet(OTHER), GROWN, GROWN + 100);

      store.replace(NAME, OTHER);

      assertThat(stale.add(GROWN - 1)).isTrue();
      assertThat(set.add(GROWN - 2)).isTrue();
      finish(rebuilder);
    }
    store.close();
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
    reopenStore();
    DueSet.assertHolds(store.fingerprintSet(NAME), GROWN - 2, GROWN + 100);
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("beforeThePromotion")
  void aStagedSetTakesItsWholeChainAndItsIdleHandlesAlong(KillPoint point) throws Exception {
    store.fingerprintSet(OTHER).add(0);
    try (SketchStore idle = SketchStore.open(directory);
        SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      FingerprintSet target = idle.fingerprintSet(OTHER);
      FingerprintSet staged = idle.fingerprintSet(NAME);
      FingerprintSet reader = readOnly.open(NAME, FingerprintSet.class);
      try (HaltedPuppet rebuilder = rebuilderAt(point)) {
        Keys.add(store.fingerprintSet(OTHER), -GROWN, -100);
        removeAndGrow(store.fingerprintSet(NAME));

        store.replace(OTHER, NAME);

        DueSet.assertHolds(store.fingerprintSet(OTHER), 2 * REMOVED, GROWN);
        assertThat(finish(rebuilder)).isEqualTo("1");
      }
      assertThat(staged.add(GROWN)).isTrue();
      assertThat(target.add(GROWN)).isFalse();
      DueSet.assertHolds(target, 2 * REMOVED, GROWN + 1);
      DueSet.assertHolds(reader, 2 * REMOVED, GROWN + 1);
      assertThat(Keys.found(target, -GROWN, 0)).as("the trigger alone").isOne();
    }
    store.close();
    DueSet.assertTheNextWriterFinishes(directory, OTHER, GROWN + 1);
  }

  @Tag("stress")
  @ParameterizedTest
  @MethodSource("beforeThePromotion")
  void aDeletedSetStaysDeletedAndLeavesNoSuccessor(KillPoint point) throws Exception {
    try (SketchStore idle = SketchStore.open(directory);
        HaltedPuppet rebuilder = rebuilderAt(point)) {
      FingerprintSet stale = idle.fingerprintSet(NAME);
      removeAndGrow(store.fingerprintSet(NAME));

      assertThat(store.delete(NAME)).isTrue();

      assertThatThrownBy(() -> stale.add(0)).isInstanceOf(NoSuchSketchException.class);
      finish(rebuilder);
    }
    store.close();
    assertThat(filesIn(directory)).isEmpty();
  }

  /** Single calls race with batches, and each key must have exactly one winner. */
  private static void removeAndGrow(FingerprintSet set) {
    assertThat(LongStream.range(0, 2 * REMOVED).filter(set::remove).count()).isEqualTo(REMOVED);
    AtomicLong wins = new AtomicLong();
    try {
      Threads.run(
          2,
          thread ->
              wins.addAndGet(
                  thread == 0
                      ? LongStream.range(2 * REMOVED, GROWN)
                          .filter(key -> key % 32 == 0 && set.add(key))
                          .count()
                      : Keys.add(set, 2 * REMOVED, GROWN)));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    assertThat(wins).as("wins").hasValue(GROWN - END);
    DueSet.assertHolds(set, 2 * REMOVED, GROWN);
  }
}
