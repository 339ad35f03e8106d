package io.sketchbook.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty store, and checks that closing it frees every descriptor. */
public abstract class StoreFixture {
  /** A directory around the store, for other files. */
  public Path scratch;

  public Path directory;
  public SketchStore store;

  @BeforeEach
  final void openStore(@TempDir Path temporary) throws IOException {
    scratch = temporary.toRealPath();
    directory = scratch.resolve("store");
    store = SketchStore.open(directory);
  }

  @AfterEach
  final void closeStore() throws IOException {
    store.close();
    if (Files.isDirectory(Path.of("/proc/self"))) {
      assertThat(ThisProcess.descriptorsIn(scratch)).as("open descriptors").isZero();
    }
  }

  public final void reopenStore() {
    store.close();
    store = SketchStore.open(directory);
  }

  public final void reopenWith(InstantSource source) {
    store.close();
    store = SketchStore.builder(directory).clock(source).open();
  }

  public final Path fileOf(String name) {
    return directory.resolve(SketchNames.toPath(name));
  }

  /** Returns every file in a store but its fixtures, which shows any litter. */
  public static List<Path> filesIn(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .filter(path -> !path.endsWith(".lock") && !path.endsWith(".overlay"))
          .toList();
    }
  }

  /** Makes the writer's mark, if the sketch has one, that of another boot. */
  public final void reboot(String name) throws IOException {
    editHeader(
        name,
        Header.WRITER_MARK_OFFSET,
        mark -> mark == CheckedWord.ZERO ? mark : CheckedWord.of(mark ^ 2));
  }

  /** Changes a word of the header behind the store's back, and returns what it was. */
  public final long editHeader(String name, int offset, LongUnaryOperator edit) throws IOException {
    try (WordFile file = WordFile.open(fileOf(name), true);
        Words header = file.map(0, Header.LENGTH)) {
      long word = header.getVolatile(offset);
      header.setPlain(offset, edit.applyAsLong(word));
      return word;
    }
  }
}
