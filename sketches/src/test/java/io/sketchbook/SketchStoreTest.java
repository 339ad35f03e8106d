package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SketchStoreTest extends StoreFixture {
  private static final BloomSpec SPEC = BloomSpec.of(10_000, 1e-9);

  @Test
  void aMissingSketchIsNamedAndNotCreated() {
    assertThatThrownBy(() -> store.open("absent", Sketch.class))
        .isInstanceOf(NoSuchSketchException.class)
        .hasMessageContainingAll(directory.toString(), "'absent'");
    assertThat(store.find("absent", Sketch.class)).isEmpty();
    assertThat(store.names()).isEmpty();
  }

  @Test
  void aPathThatIsNoStoreIsRefused() throws IOException {
    Path missing = scratch.resolve("missing");
    Path file = Files.writeString(scratch.resolve("file"), "text");
    assertThatThrownBy(() -> SketchStore.openReadOnly(missing))
        .hasMessageContaining(missing + " does not exist");
    assertThatThrownBy(() -> SketchStore.openReadOnly(file))
        .hasMessageContaining("not a directory");
    assertThatThrownBy(() -> SketchStore.open(file)).hasMessageContaining(file + " is in the way");
    assertThat(missing).doesNotExist();
  }

  @Test
  void aReadOnlyStoreCreatesNoFileOfItsOwn() {
    try (SketchStore readOnly = SketchStore.openReadOnly(scratch)) {
      assertThat(readOnly.names()).isEmpty();
    }
    assertThat(scratch.toFile().list()).containsExactly("store");
  }

  @Test
  void oneJvmMayOpenAStoreTwiceOnceByASymlink() throws IOException {
    BloomFilter filter = store.openOrCreate("filter", SPEC);
    try (SketchStore linked =
        SketchStore.open(Files.createSymbolicLink(scratch.resolve("link"), directory))) {
      assertThat(linked.directory()).isEqualTo(directory);
      assertThat(linked.openOrCreate("filter", SPEC).add(1)).isTrue();
    }
    assertThat(filter.add(1)).isFalse();
    assertThat(store.openOrCreate("later", SPEC).add(1)).isTrue();
  }

  @Test
  void aFullDiskSaysSoLeavesNothingAndHarmsNoSketch() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = SketchStore.open(disk.root())) {
      BloomFilter earlier = small.bloom("earlier", 1_000_000, 0.01);
      Keys.add(earlier, 0, 10);
      assertThatThrownBy(() -> small.openOrCreate("large", BloomSpec.ofSize(16 << 20, 10_000_000)))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContainingAll("large.sketch", "the disk is full");
      assertThat(filesIn(disk.root())).containsExactly(disk.root().resolve("earlier.sketch"));

      Path ballast = disk.fill();
      assertThatThrownBy(() -> small.bloom("tiny", 1, 0.01))
          .hasMessageContaining("the disk is full");
      Keys.add(earlier, 10, 100_000);
      earlier.sync();
      assertThat(Keys.found(earlier, 0, 100_000)).isEqualTo(100_000);
      Files.delete(ballast);
      assertThat(small.bloom("tiny", 1, 0.01).add(1)).isTrue();
    }
  }

  @Test
  void handlesToMoreSketchesThanStayMappedAllWork() {
    List<BloomFilter> filters;
    try (SketchStore narrow = SketchStore.builder(directory).maxMappedSketches(4).open()) {
      filters =
          IntStream.range(0, 30).mapToObj(i -> narrow.openOrCreate("held " + i, SPEC)).toList();
      assertThat(filters).allMatch(filter -> filter.add(1)).noneMatch(filter -> filter.add(1));
      narrow.delete("held 0");
      assertThatThrownBy(() -> filters.get(0).add(2)).isInstanceOf(NoSuchSketchException.class);
    }
    assertThat(filters)
        .allSatisfy(filter -> assertThatIllegalStateException().isThrownBy(() -> filter.add(2)));
  }

  @Test
  void sketchesWhoseHandlesWereDroppedAreUnmappedPastTheLimit() throws Exception {
    try (SketchStore narrow = SketchStore.builder(directory).maxMappedSketches(4).open()) {
      IntStream.range(0, 30).forEach(i -> narrow.openOrCreate("dropped " + i, SPEC).add(i));
      ThisProcess.awaitMappingsIn(directory, 4);
      assertThat(narrow.openOrCreate("dropped 0", SPEC).mightContain(0)).isTrue();
    }
  }

  @Test
  void evictionUnderRunningAddsLosesNoKeyAndNoVerdict() throws Exception {
    try (SketchStore narrow = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      List<BloomFilter> filters =
          List.of(narrow.openOrCreate("a", SPEC), narrow.openOrCreate("b", SPEC));
      AtomicInteger wins = new AtomicInteger();
      Threads.run(
          4,
          thread -> {
            for (int key = 0; key < 100; key++) {
              for (BloomFilter filter : filters) {
                wins.addAndGet(filter.add(key) ? 1 : 0);
              }
            }
          });
      assertThat(wins).hasValue(200);
      assertThat(filters).allMatch(filter -> Keys.found(filter, 0, 100) == 100);
    }
  }

  @Tag("slow")
  @Test
  void threadsOpenAndCloseOneNameWithoutEndingEachOthersHandles() throws Exception {
    Threads.run(
        4,
        thread -> {
          for (int i = 0; i < 100; i++) {
            try (BloomFilter filter = store.openOrCreate("shared", SPEC)) {
              assertThat(filter.add(4L * i + thread)).isTrue();
            }
          }
        });
    assertThat(Keys.found(store.openOrCreate("shared", SPEC), 0, 400)).isEqualTo(400);
  }

  @Tag("slow")
  @Test
  void opensAndClosesLeakNothing() throws Exception {
    openAndClose(500);
  }

  @Test
  @Tag("stress")
  void aHundredThousandOpensAndClosesLeakNothing() throws Exception {
    openAndClose(100_000);
  }

  private void openAndClose(int times) throws Exception {
    for (int i = 0; i < times; i++) {
      store.openOrCreate("filter", SPEC).add(1);
      reopenStore();
    }
    assertThat(ThisProcess.descriptorsIn(directory))
        .as("the lock file and its directory")
        .isEqualTo(2);
    ThisProcess.awaitMappingsIn(directory, 0);
  }
}
