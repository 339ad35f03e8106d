package io.sketchbook.offheap;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A directory in which files are built out of sight, so that nobody sees half of one. A draft is
 * named after the lock that its builder holds, which is how {@link #sweep} tells the dead ones.
 */
public final class Drafts {

  private final Path directory;
  private final LockFile locks;

  public Drafts(Path directory, LockFile locks) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.locks = locks;
  }

  /**
   * Waits for the lock, and hands the builder an empty file, which is removed unless the builder
   * {@linkplain #publish publishes} it.
   */
  public <T> T build(long lockNumber, IoFunction<WordFile, T> builder) throws IOException {
    Path path = directory.resolve(Long.toString(lockNumber));
    return locks.underLock(
        lockNumber,
        () -> {
          Files.deleteIfExists(path);
          try (WordFile draft = WordFile.open(Files.createFile(path), true)) {
            return builder.apply(draft);
          } finally {
            Files.deleteIfExists(path);
          }
        });
  }

  /** Gives a file its place, over any that is there, in one step. Returns the directory to sync. */
  public static Path publish(Path file, Path target) throws IOException {
    Files.move(file, target, ATOMIC_MOVE);
    return target.resolveSibling(".");
  }

  /** Removes the drafts whose builders died. */
  public void sweep() throws IOException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory)) {
      for (Path draft : drafts) {
        String name = draft.getFileName().toString();
        if (name.matches("[0-9]{1,18}")) {
          locks.ifFree(Long.parseLong(name), () -> Files.deleteIfExists(draft));
        }
      }
    }
  }
}
