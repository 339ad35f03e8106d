package io.sketchbook.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A store on ext4, on a loop device whose own disk fills up, so that write-back really fails. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class FailedWriteBackTest extends StoreFixture {
  private static final String NAME = "filter";
  private static final BloomSpec SPEC = BloomSpec.of(1_000_000, 0.01);
  private static final int KEYS = 100_000;

  private SmallDisk backing;
  private Path image;
  private Mount mount;
  private Path root;

  @BeforeEach
  void mountAFileSystemWithHoles() throws IOException {
    backing = SmallDisk.mountIn(scratch);
    image = backing.root().resolve("image");
    // Without a journal, the file system stays writable after an error.
    Commands.runOrSkip(
        List.of("mkfs.ext4", "-q", "-b", "4096", "-O", "^has_journal", image.toString(), "6M"));
    mount();
    root = mount.root().resolve("store");
    try (SketchStore creator = SketchStore.open(root)) {
      creator.openOrCreate(NAME, SPEC);
      creator.hyperLogLog("other");
    }
    Commands.runOrSkip(List.of("sync", "-f", root.toString()));
    Commands.runOrSkip(List.of("fallocate", "--dig-holes", image.toString()));
  }

  @AfterEach
  void unmount() throws IOException {
    if (mount != null) {
      mount.close();
    }
    if (backing != null) {
      backing.close();
    }
  }

  @Test
  void aProcessIsToldOfAFailureThatAnotherMetFirstAndTheSketchRemembersIt() throws Exception {
    try (ChildJvm second = ChildJvm.start(ChildJvm.mapping(1), Writer.class, root)) {
      second.expect("ready");
      SketchStore first = SketchStore.open(root);
      BloomFilter filter = openAsWriter(first);
      Path ballast = backing.fill();
      second.send("add");
      second.expect("ready");

      assertThatThrownBy(filter::sync).isInstanceOf(UncheckedIOException.class);
      Files.delete(ballast);
      second.send("sync");

      assertThat(second.finish()).containsExactly("sync failed", "close failed");
      assertThatThrownBy(first::close).hasMessageContaining("an earlier sync failed");
    }
    remount();
    try (SketchStore after = SketchStore.openReadOnly(root)) {
      BloomFilter filter = after.open(NAME, BloomFilter.class);
      assertThat(Keys.found(filter, 0, KEYS)).as("keys that reached the disk").isLessThan(KEYS);
      assertThat(filter.mayHaveLostAdds()).isTrue();
    }
  }

  @Test
  void aFirstAddWhoseMarkCannotBeSyncedThrowsAndRecordsNothing() throws Exception {
    SketchStore writer = SketchStore.open(root);
    BloomFilter filter = writer.open(NAME, BloomFilter.class);
    backing.fill();

    assertThatThrownBy(() -> filter.add(1))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(NAME);
    assertThat(filter.mightContain(1)).isFalse();
    assertThatThrownBy(writer::close).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aFailureThatAnotherProgramTookStillFailsTheSync() throws Exception {
    SketchStore writer = SketchStore.open(root);
    BloomFilter filter = openAsWriter(writer);
    Path ballast = backing.fill();
    Keys.add(filter, 0, KEYS);
    assertThatIOException().isThrownBy(() -> WordFile.sync(root.resolve(NAME + ".sketch")));
    Files.delete(ballast);

    assertThatThrownBy(writer::close).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aStoreThatHadEvictedTheSketchIsToldToo() throws Exception {
    SketchStore evicting = SketchStore.builder(root).maxMappedSketches(1).open();
    SketchStore other = SketchStore.open(root);
    BloomFilter theirs = openAsWriter(other);
    BloomFilter ours = openAsWriter(evicting);
    evicting.hyperLogLog("other");
    Path ballast = backing.fill();
    Keys.add(ours, 0, KEYS);
    evicting.hyperLogLog("other");
    assertThatThrownBy(theirs::sync).isInstanceOf(UncheckedIOException.class);
    Files.delete(ballast);

    assertThatThrownBy(evicting::close).hasMessageContainingAll(NAME, "lost adds");
    assertThatThrownBy(other::close).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aHandleThatAddedNothingIsToldOfAFailureThatCameWhileItWasEvicted() throws Exception {
    SketchStore writer = SketchStore.open(root);
    try (SketchStore evicting = SketchStore.builder(root).maxMappedSketches(1).open()) {
      Sketch evicted = evicting.open(NAME, Sketch.class);
      evicting.hyperLogLog("other");
      BloomFilter filter = openAsWriter(writer);
      Path ballast = backing.fill();
      Keys.add(filter, 0, KEYS);
      assertThatThrownBy(writer::close).isInstanceOf(UncheckedIOException.class);
      Files.delete(ballast);

      assertThatThrownBy(evicted::sync).hasMessageContainingAll(NAME, "lost adds");
      evicted.close();
    }
  }

  @Test
  void aReaderIsToldOfAFailureThatAWriterMetFirst() throws Exception {
    SketchStore writer = SketchStore.open(root);
    try (SketchStore reader = SketchStore.openReadOnly(root)) {
      Sketch handle = reader.open(NAME, Sketch.class);
      BloomFilter filter = openAsWriter(writer);
      Path ballast = backing.fill();
      Keys.add(filter, 0, KEYS);
      assertThatThrownBy(writer::close).isInstanceOf(UncheckedIOException.class);
      Files.delete(ballast);

      assertThatThrownBy(handle::sync).hasMessageContainingAll(NAME, "lost adds");
    }
  }

  @Test
  void aReplaceWhoseSyncFailedLeavesTheStagedSketchFlagged() throws Exception {
    try (ChildJvm loader = ChildJvm.start(ChildJvm.mapping(1), Writer.class, root);
        SketchStore replacer = SketchStore.open(root)) {
      loader.expect("ready");
      Path ballast = backing.fill();
      loader.send("add");
      loader.expect("ready");
      loader.kill();
      assertThatThrownBy(() -> replacer.replace("live", NAME))
          .isInstanceOf(UncheckedIOException.class);
      Files.delete(ballast);

      replacer.replace("live", NAME);

      assertThat(replacer.verify("live").mayHaveLostAdds()).isTrue();
    }
  }

  @Test
  void dismissingOnAMendedDiskSavesTheAddsThatAreStillInMemory() throws Exception {
    try (SketchStore writer = SketchStore.open(root)) {
      BloomFilter filter = openAsWriter(writer);
      Path ballast = backing.fill();
      Keys.add(filter, 0, KEYS);
      assertThatThrownBy(filter::sync).isInstanceOf(UncheckedIOException.class);
      assertThatThrownBy(() -> writer.dismissLostAdds(NAME))
          .isInstanceOf(UncheckedIOException.class);
      assertThat(filter.mayHaveLostAdds()).isTrue();
      assertThatThrownBy(filter::sync).isInstanceOf(UncheckedIOException.class);

      Files.delete(ballast);
      assertThat(writer.dismissLostAdds(NAME)).isTrue();
      filter.sync();
    }
    remount();
    try (SketchStore after = SketchStore.openReadOnly(root)) {
      BloomFilter filter = after.open(NAME, BloomFilter.class);
      assertThat(Keys.found(filter, 0, KEYS)).isEqualTo(KEYS);
      assertThat(filter.mayHaveLostAdds()).isFalse();
    }
  }

  /** The first add syncs the writer's mark, which must happen before the disk fails. */
  private static BloomFilter openAsWriter(SketchStore store) {
    BloomFilter filter = store.open(NAME, BloomFilter.class);
    filter.add(-1);
    return filter;
  }

  private void mount() throws IOException {
    mount = Mount.at(scratch.resolve("ext4"), "mount", "-o", "loop", image.toString());
  }

  private void remount() throws Exception {
    ThisProcess.awaitMappingsIn(root, 0);
    mount.close();
    mount();
  }

  static final class Writer {
    public static void main(String[] args) throws IOException {
      SketchStore store = SketchStore.open(Path.of(args[0]));
      BloomFilter filter = openAsWriter(store);
      ChildJvm.awaitGo();
      Keys.add(filter, 0, KEYS);
      ChildJvm.awaitGo();
      attempt("sync", filter::sync);
      attempt("close", store::close);
    }

    private static void attempt(String name, Runnable call) {
      try {
        call.run();
        System.out.println(name + " succeeded");
      } catch (UncheckedIOException e) {
        System.out.println(name + " failed");
      }
    }
  }
}
