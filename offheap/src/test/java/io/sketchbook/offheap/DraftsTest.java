package io.sketchbook.offheap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DraftsTest {
  private static final long LOCK = (1L << 57) - 1;

  @TempDir Path directory;
  private Path draftsDirectory;
  private LockFile locks;
  private Drafts drafts;

  @BeforeEach
  void open() throws IOException {
    draftsDirectory = directory.resolve("drafts");
    locks = LockFile.open(directory.resolve("lock"));
    drafts = new Drafts(draftsDirectory, locks);
  }

  @AfterEach
  void close() throws IOException {
    locks.close();
  }

  @Test
  void publishingPutsTheDraftOverItsTarget() throws IOException {
    Path target = Files.writeString(directory.resolve("target"), "old");
    drafts.build(
        LOCK,
        draft -> {
          draft.write(0, UTF_8.encode("new"));
          assertThat(target).hasContent("old");
          Drafts.publish(draft.path(), target);
          return true;
        });
    assertThat(target).hasContent("new");
    assertThat(draftsDirectory).isEmptyDirectory();
  }

  @Test
  void aFailedBuildLeavesNothing() {
    assertThatIOException().isThrownBy(() -> drafts.build(LOCK, draft -> draft.map(0, 8)));
    assertThat(draftsDirectory).isEmptyDirectory();
  }

  @Test
  void sweepingRemovesOnlyTheDraftsOfTheDead() throws Exception {
    Path stranger = Files.writeString(draftsDirectory.resolve("notes.txt"), "not a draft");
    Path draft = draftsDirectory.resolve(Long.toString(LOCK));
    try (ChildJvm builder = startBuilder()) {
      drafts.sweep();
      assertThat(draft).hasSize(4096);
      builder.kill();
    }
    drafts.sweep();
    assertThat(draft).doesNotExist();
    assertThat(stranger).exists();
  }

  @Test
  void aBuilderStartsAfreshWhereAnotherDied() throws Exception {
    startBuilder().close();
    assertThat(drafts.build(LOCK, WordFile::length)).isZero();
    assertThat(draftsDirectory).isEmptyDirectory();
  }

  private ChildJvm startBuilder() throws IOException {
    ChildJvm builder =
        ChildJvm.start(
            ChildJvm.mapping(0), StalledBuilder.class, draftsDirectory, directory.resolve("lock"));
    builder.expect("ready");
    return builder;
  }

  static final class StalledBuilder {
    public static void main(String[] args) throws IOException {
      new Drafts(Path.of(args[0]), LockFile.open(Path.of(args[1])))
          .build(
              LOCK,
              draft -> {
                draft.grow(0, 4096);
                ChildJvm.awaitGo();
                return true;
              });
    }
  }
}
