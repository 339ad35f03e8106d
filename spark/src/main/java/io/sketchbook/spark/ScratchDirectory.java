package io.sketchbook.spark;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sketchbook.offheap.LockFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import org.apache.commons.io.FileUtils;

/**
 * A private directory that is removed when it is closed. If its process is killed, the next one to
 * be created in the same place removes it, since no cluster manager empties a host's {@code /tmp}.
 *
 * <p>The owner holds a lock, which the OS frees when it dies. Content appears only once the lock is
 * held, so a directory that is still being set up is not taken for dead.
 */
final class ScratchDirectory implements AutoCloseable {
  private static final String PREFIX = "sketchbook-scratch-";

  private static final String LOCK = "lock";
  private static final String CONTENT = "content";

  private final Path root;
  private final LockFile.Lock lock;

  ScratchDirectory(Path place) throws IOException {
    root = Files.createTempDirectory(place, PREFIX);
    try {
      removeDead(place, Files.getOwner(root));
      lock = lock(root);
    } catch (IOException | RuntimeException e) {
      FileUtils.deleteQuietly(root.toFile());
      throw e;
    }
  }

  /** Returns the directory for the content, which the caller creates. */
  Path path() {
    return root.resolve(CONTENT);
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(path().toFile());
    try {
      lock.release();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unlock " + root + ": " + e.getMessage(), e);
    } finally {
      // Last, because a look at a held lock would create its file again.
      FileUtils.deleteQuietly(root.toFile());
    }
  }

  private static LockFile.Lock lock(Path root) throws IOException {
    LockFile file = LockFile.open(root.resolve(LOCK));
    try {
      return file.acquire(0, false);
    } finally {
      file.close();
    }
  }

  private static void removeDead(Path place, UserPrincipal user) throws IOException {
    try (DirectoryStream<Path> roots = Files.newDirectoryStream(place, PREFIX + "*")) {
      for (Path root : roots) {
        if (isDead(root, user)) {
          FileUtils.deleteQuietly(root.toFile());
        }
      }
    }
  }

  private static boolean isDead(Path root, UserPrincipal user) {
    try {
      return Files.isDirectory(root, NOFOLLOW_LINKS)
          && Files.getOwner(root, NOFOLLOW_LINKS).equals(user)
          && Files.exists(root.resolve(CONTENT))
          && !LockFile.isAnyTaken(root.resolve(LOCK), 0, 1);
    } catch (IOException e) {
      // Its owner, or another process that found it dead, is removing it.
      return false;
    }
  }
}
