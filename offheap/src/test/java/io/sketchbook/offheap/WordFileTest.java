package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.SmallDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WordFileTest {
  private static final byte[] CONTENT = {1, 2, 3, 4, 5, 6, 7, 8};

  @TempDir Path directory;

  @Test
  void openingNeverCreates() {
    Path missing = directory.resolve("missing");
    assertThatThrownBy(() -> WordFile.open(missing, true)).isInstanceOf(NoSuchFileException.class);
    assertThat(missing).doesNotExist();
  }

  @Test
  void readStopsAtTheEndOfTheFile() throws IOException {
    ByteBuffer target = ByteBuffer.allocate(6).position(1);
    try (WordFile file = create(directory)) {
      file.read(5, target);
    }
    assertThat(target.position()).isEqualTo(4);
    assertThat(target.array()).containsExactly(0, 6, 7, 8, 0, 0);
  }

  @Test
  void growingReplacesWhatADeadGrowerLeftWithZeros() throws IOException {
    byte[] expected = Arrays.copyOf(Arrays.copyOf(CONTENT, 4), (5 << 20) + 8);
    try (WordFile file = create(directory)) {
      file.grow(4, expected.length);
      assertThat(Arrays.mismatch(Files.readAllBytes(file.path()), expected)).isEqualTo(-1);
    }
  }

  @Test
  void growingLeavesNoHoleToFaultOnceTheDiskIsFull() throws IOException {
    int length = 3 << 20;
    try (SmallDisk disk = SmallDisk.mountIn(directory);
        WordFile file = create(disk.root())) {
      file.grow(8, length);
      assertThat(Files.size(disk.fill())).isLessThanOrEqualTo(5 << 20);
      try (Words words = file.map(0, length)) {
        for (long offset = 8; offset < length; offset += 4096) {
          assertThat(words.compareAndSet(offset, 0, 1)).isTrue();
        }
      }
    }
  }

  @Test
  void growingPastTheDiskSaysSoAndChangesNothing() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(directory);
        WordFile file = create(disk.root())) {
      assertThatIOException()
          .isThrownBy(() -> file.grow(8, 16 << 20))
          .satisfies(
              e ->
                  assertThat(FileErrors.cannot("grow", file.path(), e))
                      .hasMessageContainingAll("cannot grow " + file.path(), "the disk is full"));
      assertThat(file.path()).hasBinaryContent(CONTENT);
    }
  }

  @Test
  void theInodeFollowsTheFileAndNotItsName() throws IOException {
    try (WordFile first = create(directory)) {
      Path moved = Files.move(first.path(), directory.resolve("moved"));
      try (WordFile second = create(directory)) {
        assertThat(WordFile.inodeOf(moved)).isEqualTo(first.inode()).isNotEqualTo(second.inode());
      }
    }
  }

  private static WordFile create(Path parent) throws IOException {
    return WordFile.open(Files.write(parent.resolve("file"), CONTENT), true);
  }
}
