package io.sketchbook.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.support.DueSet;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a {@link DueSet}, and halts another process in the rebuild of it. */
abstract class MidRebuildFixture extends StoreFixture {
  static final String NAME = "set";

  /** The key whose add starts the other process's rebuild. */
  static final long TRIGGER = -2;

  /** With the keys up to here, the set has gone through at least three rebuilds. */
  static final long GROWN = 310_000;

  @BeforeEach
  final void createSet() {
    DueSet.create(directory, NAME);
  }

  static Set<KillPoint> everyPoint() {
    return EnumSet.range(KillPoint.BUILDING_A_SUCCESSOR, KillPoint.JUST_PROMOTED);
  }

  /** At these, the halted process does not hold the lock on names. */
  static Set<KillPoint> beforeThePromotion() {
    return EnumSet.range(KillPoint.BUILDING_A_SUCCESSOR, KillPoint.COPIED_BUT_NOT_PROMOTED);
  }

  static Set<KillPoint> onceTheSuccessorIsNamed() {
    return EnumSet.range(KillPoint.NAMED_BUT_NOT_COPIED, KillPoint.JUST_PROMOTED);
  }

  /** At these, the halted process keeps all others from shortening the chain. */
  static Set<KillPoint> duringTheCopy() {
    return EnumSet.range(KillPoint.NAMED_BUT_NOT_COPIED, KillPoint.COPIED_BUT_NOT_PROMOTED);
  }

  final HaltedPuppet rebuilderAt(KillPoint point) throws Exception {
    return HaltedPuppet.at(point, directory, NAME, "addEach " + TRIGGER + " " + (TRIGGER + 1));
  }

  /** Lets a puppet end its one command and close its store, and returns its answer. */
  static String finish(HaltedPuppet puppet) throws Exception {
    puppet.resume();
    String answer = puppet.child().readLine();
    puppet.child().send("close");
    puppet.child().expect("closed");
    assertThat(puppet.child().errors()).doesNotContain("Exception");
    return answer;
  }

  static void awaitOwnRebuilds() throws Exception {
    Threads.await(
        "this process's rebuilds have ended",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("sketchbook-rebuild")));
  }

  /** Returns the set's file and all successors. */
  final List<Path> tables() throws IOException {
    return filesIn(directory).stream()
        .filter(file -> !file.startsWith(directory.resolve(".drafts")))
        .sorted()
        .toList();
  }

  /** Makes the writer's mark, if there is one, that of another boot. */
  final void reboot() throws IOException {
    reboot(NAME);
  }

  final void assertARebootRaisesNoAlarm() throws IOException {
    reboot();
    try (SketchStore reader = SketchStore.openReadOnly(directory)) {
      assertThat(reader.open(NAME, FingerprintSet.class).mayHaveLostAdds()).isFalse();
    }
  }
}
