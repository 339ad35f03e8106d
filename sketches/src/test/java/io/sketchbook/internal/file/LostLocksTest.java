package io.sketchbook.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.Internals;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.distinct.KeyedKernel;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers whose POSIX locks are gone, or who have no mapping left, beside a merge into a copy. */
@Tag("slow")
class LostLocksTest extends StoreFixture {
  private static final CountMinSpec SPEC = CountMinSpec.ofSize(100_000, 4);
  private static final List<String> SOURCE = List.of("source");
  private static final int MERGES = 5;

  enum Mishap {
    /** As a backup of the store's directory would, in the writer's JVM. */
    LOCK_FILE_IS_READ,
    LOCK_FILE_IS_REMOVED;

    void befall(Path directory) throws IOException {
      if (this == LOCK_FILE_IS_READ) {
        assertThat(Files.readAllBytes(directory.resolve(".lock"))).isEmpty();
      } else {
        Files.delete(directory.resolve(".lock"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBusyWriterLosesNoAddToAMergeInAnotherProcess(Mishap mishap) throws Exception {
    store.openOrCreate("source", SPEC).add("merged");
    CountMin target = store.openOrCreate("target", SPEC);
    long added = 0;
    try (ChildJvm merger = ChildJvm.start(ChildJvm.mapping(1), Merger.class, directory)) {
      mishap.befall(directory);
      ChildJvm.go(List.of(merger));
      for (; merger.process().isAlive(); added++) {
        target.add("added");
      }
      merger.finish();
    }

    // An add that stood still for a whole merge, without its lock, is made again.
    assertThat(target.estimate("added")).isBetween(added, added + 1);
    assertThat(target.estimate("merged")).isEqualTo(MERGES);
  }

  @ParameterizedTest
  @EnumSource
  void aWriterWhoseMarkAnotherHasClearedMarksTheFileAgain(Mishap mishap) throws Exception {
    CountMin target = store.openOrCreate("target", SPEC);
    target.add("before");
    mishap.befall(directory);
    try (ChildJvm visitor = ChildJvm.start(ChildJvm.mapping(1), Visitor.class, directory)) {
      visitor.finish();
    }

    target.add("after");

    assertThat(editHeader("target", Header.WRITER_MARK_OFFSET, mark -> mark))
        .isNotEqualTo(CheckedWord.ZERO);
  }

  /** The kernel's add is not followed by the handle's check, like one that the power cuts short. */
  @Test
  void aKeyedWriterMarksTheFileAgainBeforeItLinksToNewWords() throws Exception {
    KeyedHyperLogLog target = store.keyedHyperLogLog("target");
    target.add("before", 1);
    Mishap.LOCK_FILE_IS_READ.befall(directory);
    try (ChildJvm visitor = ChildJvm.start(ChildJvm.mapping(1), Visitor.class, directory)) {
      visitor.finish();
    }
    KeyedKernel kernel = (KeyedKernel) Internals.kernelOf(target);
    assertThat(WriterMark.of(SketchFile.of(kernel))).isEqualTo(WriterMark.NONE);

    kernel.add(KeyHash.of(7), KeyBytes.LONG, 7, Long.BYTES, KeyHash.of(1));

    assertThat(WriterMark.of(SketchFile.of(kernel))).matches(WriterMark::isSynced);
    assertThat(target.estimate(7)).isOne();
  }

  @Test
  void aSecondClassLoaderIsRefusedAndDropsNoLock() throws Exception {
    store.openOrCreate("target", SPEC).add(1);
    try (URLClassLoader loader = new URLClassLoader(classPath(), null)) {
      var open = loader.loadClass(SketchStore.class.getName()).getMethod("open", Path.class);

      assertThatThrownBy(() -> open.invoke(null, directory))
          .cause()
          .hasMessageContainingAll(directory.toString(), "another class loader");
      try (ChildJvm visitor = ChildJvm.start(ChildJvm.mapping(1), Visitor.class, directory)) {
        visitor.finish();
      }
      assertThat(editHeader("target", Header.WRITER_MARK_OFFSET, mark -> mark))
          .as("the mark of a writer that still has its lock")
          .isNotEqualTo(CheckedWord.ZERO);

      store.close();
      ((AutoCloseable) open.invoke(null, directory)).close();
    }
  }

  /** A top-K reads a key's bytes after it has counted the key, which lets a test in mid-update. */
  @Test
  void anUpdateThatAnEvictionAndAMergeOvertakeCountsOnce() {
    TopKSpec spec = TopKSpec.of(10);
    store.openOrCreate("source", spec).add("merged");
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      TopK target = small.openOrCreate("target", spec);
      AtomicBoolean overtaken = new AtomicBoolean();
      UnsafeBuffer key =
          new UnsafeBuffer("a long key".getBytes(UTF_8)) {
            @Override
            public byte getByte(int index) {
              if (!overtaken.getAndSet(true)) {
                small.hyperLogLog("evicts the target");
                store.merge("target", SOURCE);
              }
              return super.getByte(index);
            }
          };

      target.add(key);

      assertThat(overtaken).isTrue();
      assertThat(target.estimate("a long key")).isOne();
      assertThat(target.estimate("merged")).isOne();
    }
  }

  private static URL[] classPath() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(":", -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }

  static final class Merger {
    public static void main(String[] args) throws IOException {
      ChildJvm.awaitGo();
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        for (int i = 0; i < MERGES; i++) {
          store.merge("target", SOURCE);
        }
      }
    }
  }

  static final class Visitor {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        Sketch target = store.open("target", Sketch.class);
        if (target instanceof KeyedHyperLogLog keyed) {
          keyed.add("visited", 1);
        } else {
          ((CountMin) target).add("visited");
        }
      }
    }
  }
}
