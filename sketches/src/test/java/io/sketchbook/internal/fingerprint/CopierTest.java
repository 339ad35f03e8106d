package io.sketchbook.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.support.DueSet;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.testkit.Threads;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CopierTest extends MidRebuildFixture {
  @Test
  void onceABurstEndsTheSetIsOneFileWithoutAnotherCall() throws Exception {
    FingerprintSet set = store.fingerprintSet(NAME);
    Keys.add(set, DueSet.END, GROWN);

    Threads.await(
        "the last table has the set's name", () -> Files.size(fileOf(NAME)) == set.sizeInBytes());
    awaitOwnRebuilds();

    assertThat(tables()).containsExactly(fileOf(NAME));
    DueSet.assertWhole(set, GROWN);
  }

  @Test
  void rebuildsThatBeginDuringAPromotionAreFinishedWithoutAnotherAdd() throws Exception {
    try (HaltedPuppet promoter = rebuilderAt(KillPoint.COPIED_BUT_NOT_PROMOTED)) {
      Keys.add(store.fingerprintSet(NAME), DueSet.END, GROWN);
      reopenStore();
      assertThat(tables()).hasSizeGreaterThan(2);

      finish(promoter);
    }

    assertThat(tables()).containsExactly(fileOf(NAME));
    DueSet.assertWhole(store.fingerprintSet(NAME), GROWN);
  }

  @Test
  void aHalfDoneCopyCountsNoKeyTwice() throws Exception {
    try (HaltedPuppet copier = rebuilderAt(KillPoint.AN_EIGHTH_COPIED);
        SketchStore reader = SketchStore.openReadOnly(directory)) {
      copier.child().kill();
      double sampled = reader.open(NAME, FingerprintSet.class).health().error();

      assertThat(sampled)
          .isCloseTo(FingerprintKernel.fpp(DueSet.END - DueSet.REMOVED), withPercentage(5));
    }
  }

  @Test
  void aCopyThatWasNeverSyncedIsNotTrustedAfterAPowerLoss() throws Exception {
    try (HaltedPuppet copier = rebuilderAt(KillPoint.COPIED_BUT_NOT_PROMOTED)) {
      copier.child().kill();
    }
    Path successor = tables().get(0);
    assertThat(successor).isNotEqualTo(fileOf(NAME));
    try (RandomAccessFile file = new RandomAccessFile(successor.toFile(), "rw")) {
      file.seek(FingerprintLayout.SLOTS_OFFSET);
      file.write(new byte[(int) file.length() - FingerprintLayout.SLOTS_OFFSET]);
    }

    assertThat(keysFoundByAReader()).as("in the same boot, where only the copy is read").isZero();
    reboot();
    assertThat(keysFoundByAReader()).isEqualTo(DueSet.END - DueSet.REMOVED);
  }

  private long keysFoundByAReader() {
    try (SketchStore reader = SketchStore.openReadOnly(directory)) {
      FingerprintSet set = reader.open(NAME, FingerprintSet.class);
      set.mightContain(0); // The first call finds out which tables count.
      return Keys.found(set, 0, DueSet.END);
    }
  }
}
