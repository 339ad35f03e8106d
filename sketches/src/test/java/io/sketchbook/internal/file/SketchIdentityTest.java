package io.sketchbook.internal.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import io.sketchbook.testkit.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handle finds its own sketch, and no other, whatever has happened to names and inodes. */
@Tag("slow")
class SketchIdentityTest extends StoreFixture {
  private static final BloomSpec SPEC = BloomSpec.of(1000, 1e-9);

  @Test
  void anOpenThatTwoRestoresCrossGetsTheLiveFileThoughItsInodeIsReused() throws Exception {
    store.openOrCreate("live", SPEC).close();
    byte[] snapshot = Snapshots.of(store, "live");
    Path firstInode = Files.createLink(scratch.resolve("first"), fileOf("live"));
    try (Debugger opener = Debugger.start(LateOpener.class, directory)) {
      opener.runTo(Step.entryTo("*.SketchStore", "open"), 2);
      opener.runTo(Step.entryTo("java.nio.channels.FileChannel", "open"), 1);
      store.restore("live", new ByteArrayInputStream(snapshot));
      opener.runTo(Step.entryTo("java.nio.file.Files", "getAttribute"), 1);
      store.restore("live", new ByteArrayInputStream(snapshot));
      // Whether a file system reuses an inode is up to chance, so this does it by hand.
      Files.write(firstInode, Files.readAllBytes(fileOf("live")));
      Files.move(firstInode, fileOf("live"), ATOMIC_MOVE);
      opener.resume();
      opener.child().finish();
    }

    assertThat(Keys.found(store.open("live", BloomFilter.class), 0, 100)).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHandleThatSleptThroughAReplaceADeleteAndACreateIsToldOfTheDelete(boolean evicted) {
    try (SketchStore sleeper = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      BloomFilter handle = sleeper.openOrCreate("live", SPEC);
      if (evicted) {
        sleeper.hyperLogLog("other");
      }
      store.openOrCreate("staged", SPEC);
      store.replace("live", "staged");
      store.delete("live");
      BloomFilter created = store.openOrCreate("live", SPEC);

      assertThatThrownBy(() -> handle.add(1)).isInstanceOf(NoSuchSketchException.class);
      assertThat(created.mightContain(1)).isFalse();
    }
  }

  @Test
  void evictedHandlesToBothNamesFollowAReplacement() {
    try (SketchStore sleeper = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      BloomFilter live = sleeper.openOrCreate("live", SPEC);
      BloomFilter staged = sleeper.openOrCreate("staged", SPEC);
      sleeper.hyperLogLog("other");
      store.replace("live", "staged");
      BloomFilter nextStaged = store.openOrCreate("staged", SPEC);

      live.add(1);
      staged.add(2);

      assertThat(Keys.found(store.open("live", BloomFilter.class), 1, 3)).isEqualTo(2);
      assertThat(nextStaged.approximateCount()).isZero();
    }
  }

  @Test
  void anEvictedHandleToAFileOfFormat1FollowsARestoreAndIsToldOfADelete() throws IOException {
    Golden.install(Specimen.HLL, directory);
    try (SketchStore sleeper = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      HyperLogLog handle = sleeper.open(Specimen.NAME, HyperLogLog.class);
      long estimate = handle.estimate();
      sleeper.hyperLogLog("other");
      Snapshots.restore(store, Specimen.NAME, Snapshots.of(store, Specimen.NAME));
      assertThat(handle.estimate()).isEqualTo(estimate);
      assertThat(handle.id()).isZero();

      sleeper.hyperLogLog("other");
      store.delete(Specimen.NAME);
      store.hyperLogLog(Specimen.NAME);
      assertThatThrownBy(handle::estimate).isInstanceOf(NoSuchSketchException.class);
    }
  }

  @Test
  void anIdOutlastsReplacementsAndEndsWithADelete() {
    BloomFilter live = store.openOrCreate("live", SPEC);
    BloomFilter staged = store.openOrCreate("staged", SPEC);
    long id = live.id();
    assertThat(staged.id()).isNotEqualTo(id);

    store.replace("live", "staged");
    assertThat(List.of(live.id(), staged.id())).containsOnly(id);
    assertThat(Snapshots.restore(store, "live", Snapshots.of(store, "live")).id()).isEqualTo(id);

    store.delete("live");
    assertThat(store.openOrCreate("live", SPEC).id()).isNotIn(id, 0L);
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void copyingAReadOnlyHandleWhoseFileWasRemovedFails() throws IOException {
    store.openOrCreate("live", SPEC).close();
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      Sketch handle = readOnly.open("live", Sketch.class);
      Files.delete(fileOf("live"));

      assertThatThrownBy(() -> store.copy("copy", handle))
          .isInstanceOf(NoSuchSketchException.class);
    }
  }

  @Test
  void interruptsAndOtherHandlesClosingFailNoCallWhileASketchIsReplaced() throws Exception {
    ScalableBloomFilter live = store.scalableBloom("live", 2, 0.01);
    AtomicBoolean done = new AtomicBoolean();
    AtomicReference<Thread> victim = new AtomicReference<>();
    Threads.run(
        4,
        thread -> {
          for (long round = 0; !done.get(); round++) {
            switch (thread) {
              case 0 -> {
                try (SketchStore other = SketchStore.open(directory)) {
                  other.scalableBloom("staged", 2, 0.01);
                  other.replace("live", "staged");
                }
                done.set(round == 60);
              }
              case 1 -> {
                victim.set(Thread.currentThread());
                Keys.add(live, round * 500, round * 500 + 500);
                live.sync();
                store.verify("live");
              }
              case 2 -> store.open("live", Sketch.class).close();
              default -> {
                Optional.ofNullable(victim.get()).ifPresent(Thread::interrupt);
                LockSupport.parkNanos(200_000 + round * 500);
              }
            }
          }
        });

    assertThat(store.names()).containsExactly("live");
  }

  static final class LateOpener {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        Keys.add(store.open("live", BloomFilter.class), 0, 100);
      }
    }
  }
}
