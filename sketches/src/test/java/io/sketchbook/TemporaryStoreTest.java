package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryStoreTest {
  @TempDir Path scratch;

  @Test
  void eachIsEmptyAndClosingRemovesIt() {
    Path directory;
    try (SketchStore first = SketchStore.temporary();
        SketchStore second = SketchStore.temporary()) {
      directory = first.directory();
      assertThat(first.bloom("seen", 1000, 0.01).add("key")).isTrue();
      assertThat(second.names()).isEmpty();
      assertThat(directory).isDirectory();
    }
    assertThat(directory).doesNotExist();
  }

  @Test
  void itsSketchesForgetByTheClockThatItIsGiven() {
    AtomicLong millis = new AtomicLong();
    try (SketchStore store = SketchStore.temporary(() -> Instant.ofEpochMilli(millis.get()))) {
      ExpiringBloomFilter recent = store.expiringBloom("recent", 1000, 1e-6, Duration.ofMinutes(1));
      recent.add("key");
      millis.set(Duration.ofMinutes(2).toMillis());
      assertThat(recent.mightContain("key")).isFalse();
    }
  }

  @Tag("slow")
  @Test
  void anExitRemovesItAndTheNextRemovesOneThatWasKilledButNoneInUse() throws Exception {
    List<String> options = List.of("-Djava.io.tmpdir=" + scratch);
    try (ChildJvm killed = ChildJvm.start(options, Child.class);
        ChildJvm living = ChildJvm.start(options, Child.class)) {
      Path abandoned = Path.of(killed.readLine());
      Path inUse = Path.of(living.readLine());
      killed.kill();
      assertThat(abandoned).isDirectory();
      Path lookAlike = scratch.resolve("sketchbook-temporary-kept");
      SketchStore.open(lookAlike).close();
      try (ChildJvm next = ChildJvm.start(options, Child.class)) {
        next.readLine();
        next.send("exit");
        assertThat(next.process().waitFor()).isZero();
        assertThat(next.errors()).doesNotContain("Exception");
      }
      try (Stream<Path> left = Files.list(scratch)) {
        assertThat(left.map(Path::getFileName))
            .containsExactlyInAnyOrder(inUse.getFileName(), lookAlike.getFileName());
      }
    }
  }

  @Test
  void aPathOfAnotherFileSystemIsRefusedWithTheRemedy() throws IOException {
    try (FileSystem zip =
            FileSystems.newFileSystem(scratch.resolve("a.zip"), Map.of("create", "true"));
        SketchStore store = SketchStore.temporary()) {
      Path inside = zip.getPath("/store");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> SketchStore.open(inside))
          .withMessageContainingAll(
              "a.zip!/store", "not on the default file system", "temporary()");
      assertThatIllegalArgumentException().isThrownBy(() -> SketchStore.openReadOnly(inside));
      store.hyperLogLog("distinct");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> store.snapshot("distinct", inside))
          .withMessageContaining("to a stream");
      assertThat(inside).doesNotExist();
    }
  }

  static final class Child {
    public static void main(String[] args) throws IOException {
      SketchStore store = SketchStore.temporary();
      store.hyperLogLog("distinct").add("key");
      Files.readAllBytes(store.directory().resolve(".owner")); // This drops the lock.
      System.out.println(store.directory());
      ChildJvm.receive();
    }
  }
}
