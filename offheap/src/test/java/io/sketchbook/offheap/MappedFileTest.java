package io.sketchbook.offheap;

import static io.sketchbook.offheap.MappedFile.Use.SHARED_UPDATES_FINISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("try")
@Tag("slow")
class MappedFileTest {
  private Path path;

  private record Mapped(MappedFile file, Words words) {
    static Mapped of(Path path) throws IOException {
      MappedFile file = new MappedFile(SHARED_UPDATES_FINISH);
      try (WordFile opened = WordFile.open(path, true)) {
        for (int call = 0; call < MappedFile.CALLS_UNTIL_BUSY; call++) {
          file.pinForUpdate().close();
        }
        return new Mapped(file, file.map(opened, 0, 16));
      }
    }

    boolean tryUnmap() {
      file.retire();
      return MappedFile.unmapUnused(List.of(file)).isEmpty();
    }
  }

  @BeforeEach
  void createFile(@TempDir Path directory) throws IOException {
    path = Files.write(directory.resolve("words"), new byte[16]);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileStaysMappedUntilAnotherThreadsPinEnds(boolean counted) throws Exception {
    Mapped mapped = Mapped.of(path);
    CountDownLatch pinned = new CountDownLatch(1);
    CountDownLatch tried = new CountDownLatch(1);

    Threads.run(
        2,
        thread -> {
          if (thread == 0) {
            pinned.await();
            assertThat(mapped.tryUnmap()).isFalse();
            tried.countDown();
            return;
          }
          try (Pin pin = counted ? mapped.file.pin() : mapped.file.pinForUpdate()) {
            pinned.countDown();
            tried.await();
            assertThat(mapped.words.compareAndSet(0, 0, 1)).isTrue();
          }
          assertThatThrownBy(mapped.file::pinForUpdate).isInstanceOf(UnmappedException.class);
        });

    assertThat(mapped.tryUnmap()).isTrue();
    assertThat(ThisProcess.mappingsIn(path)).isZero();
  }

  @Test
  void aCallInsideACallLeavesTheOuterPinInPlace() throws IOException {
    Mapped outer = Mapped.of(path);
    Mapped inner = Mapped.of(path);

    try (Pin outerPin = outer.file.pinForUpdate()) {
      try (Pin innerPin = inner.file.pinForUpdate()) {
        assertThat(inner.tryUnmap()).isFalse();
      }
      assertThat(inner.tryUnmap()).isTrue();
      assertThat(outer.tryUnmap()).isFalse();
    }

    assertThat(outer.tryUnmap()).isTrue();
  }

  @Test
  void unmappingUnderBusyThreadsNeitherCrashesNorCutsAnUpdateInHalf(@TempDir Path directory)
      throws Exception {
    try (ChildJvms children = new ChildJvms()) {
      for (int child = 0; child < 2; child++) {
        children.start(Churner.class, Files.write(directory.resolve("f" + child), new byte[16]));
      }

      assertThat(children.race()).containsExactly("whole", "whole");
    }
  }

  /** Maps and unmaps a file again and again, under threads that raise both its words. */
  static final class Churner {
    public static void main(String[] args) throws Exception {
      ChildJvm.awaitGo();
      Path path = Path.of(args[0]);
      AtomicReference<Mapped> present = new AtomicReference<>(Mapped.of(path));
      AtomicLong updates = new AtomicLong();
      Threads.run(
          3,
          thread -> {
            for (int round = 0; thread == 0 && round < 75; round++) {
              long before = updates.get();
              Threads.await("updates go on", () -> updates.get() > before + 100);
              Threads.await(
                  "the old mapping is free", present.getAndSet(Mapped.of(path))::tryUnmap);
            }
            if (thread == 0) {
              present.set(null);
            }
            for (Mapped mapped; (mapped = present.get()) != null; ) {
              try (Pin pin = mapped.file.pinForUpdate()) {
                mapped.words.getAndAdd(0, 1);
                mapped.words.getAndAdd(8, 1);
                updates.incrementAndGet();
              } catch (UnmappedException expected) {
                // On to the next mapping.
              }
            }
          });
      Words words = Mapped.of(path).words;
      boolean whole =
          words.getVolatile(0) == updates.get() && words.getVolatile(8) == updates.get();
      System.out.println(whole ? "whole" : "torn");
    }
  }
}
