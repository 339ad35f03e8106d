package io.sketchbook.internal.file;

import io.sketchbook.offheap.LockFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A directory that is removed when it is closed, or else at exit. If a kill leaves it behind, the
 * next process to make one removes it.
 *
 * <p>Its name has its owner's process id, and the owner holds a lock in it. Both must be gone: an
 * id means nothing in another container, and a lock is lost if the owner's own code reads the file.
 */
public final class TemporaryDirectory implements Closeable {
  private static final String PREFIX = "sketchbook-temporary-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "([0-9]{1,18})-[0-9]+");
  private static final String OWNER_FILE = ".owner";

  private final Path path;
  private final LockFile.Lock owner;

  public TemporaryDirectory() throws IOException {
    path = Files.createTempDirectory(PREFIX + ProcessHandle.current().pid() + "-").toRealPath();
    LockFile locks = LockFile.open(path.resolve(OWNER_FILE));
    try {
      owner = locks.acquire(0, false);
    } finally {
      locks.close();
    }
    removeAbandoned();
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    owner.release();
    remove(path);
  }

  private void removeAbandoned() throws IOException {
    try (DirectoryStream<Path> others =
        Files.newDirectoryStream(path.resolveSibling("."), PREFIX + "*")) {
      for (Path other : others) {
        try {
          if (isAbandoned(other)) {
            remove(other);
          }
        } catch (IOException | UncheckedIOException expected) {
          // Someone else is removing it.
        }
      }
    }
  }

  private boolean isAbandoned(Path other) throws IOException {
    Matcher name = NAME.matcher(other.getFileName().toString());
    return name.matches()
        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
        && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
        && Files.getOwner(other).equals(Files.getOwner(path))
        && Files.exists(other.resolve(".lock")) // The store is opened only once the lock is held.
        && Files.exists(other.resolve(OWNER_FILE))
        && !LockFile.isAnyTaken(other.resolve(OWNER_FILE), 0, 1);
  }

  private static void remove(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(each);
      }
    } catch (NoSuchFileException expected) {
      // It has been removed already.
    }
  }
}
