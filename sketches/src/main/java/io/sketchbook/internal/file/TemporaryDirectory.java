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
import java.util.stream.Stream;

/**
 * A directory that is removed when it is closed, or else at exit. Its owner holds a lock in it, so
 * one that a kill left behind can be told, and the next to make one removes it.
 */
public final class TemporaryDirectory implements Closeable {
  private static final String PREFIX = "sketchbook-temporary-";
  private static final String OWNER_FILE = ".owner";

  /** A younger directory may have an owner who has yet to take the lock. */
  private static final long MIN_AGE_MILLIS = 60_000;

  private final Path path;
  private final LockFile.Lock owner;

  public TemporaryDirectory() throws IOException {
    path = Files.createTempDirectory(PREFIX).toRealPath();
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
    return Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
        && Files.getOwner(other).equals(Files.getOwner(path))
        && System.currentTimeMillis() - Files.getLastModifiedTime(other).toMillis() > MIN_AGE_MILLIS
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
