package io.sketchbook.offheap;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one descriptor that this JVM has of a lock file. A process loses all its POSIX locks on a
 * file when it closes any descriptor of it, so a second one must never be opened.
 *
 * <p>A copy of this class in another class loader shares no field with this one. But the JDK keeps
 * one table of file locks for the whole JVM, so each copy first locks a byte of the file's
 * directory, and learns from that table if another was first.
 */
final class LockChannel implements Closeable {
  private final Path path;
  private final Object place;
  private final FileChannel directory;
  private FileChannel channel;
  private Object fileKey;

  /** Held so that the JDK's table, which refers to locks weakly, keeps it. */
  @SuppressWarnings("UnusedVariable")
  private final @Nullable FileLock reservation;

  /** Opens the file, which is created if needed unless it is only to be read. */
  LockChannel(Path path, boolean writable) throws IOException {
    this.path = path;
    place = placeOf(path);
    directory = FileChannel.open(path.resolveSibling("."));
    try {
      long byteForName = Integer.toUnsignedLong(String.valueOf(path.getFileName()).hashCode());
      reservation = directory.tryLock(byteForName, 1, true);
      fileKey = writable ? create(path) : keyOf(path);
      channel = writable ? FileChannel.open(path, READ, WRITE) : FileChannel.open(path);
    } catch (OverlappingFileLockException e) {
      directory.close();
      throw new FileSystemException(
          path.toString(),
          null,
          "another class loader in this JVM has it open, and the two would drop each other's locks;"
              + " close it there first, or load Sketchbook through a parent class loader");
    } catch (IOException e) {
      directory.close();
      throw e;
    }
  }

  /** Returns what stands for the file whichever path leads to it, and even if it is made anew. */
  static Object placeOf(Path path) throws IOException {
    return List.of(keyOf(path.resolveSibling(".")), String.valueOf(path.getFileName()));
  }

  Object place() {
    return place;
  }

  @Nullable FileLock tryLock(long number, long count, boolean shared) throws IOException {
    return channel.tryLock(number, count, shared);
  }

  /**
   * Moves on to a new file if someone has removed this one, since other processes will lock that.
   * Says whether it did, in which case all locks are lost.
   */
  boolean reopenIfRemoved() throws IOException {
    try {
      if (keyOf(path).equals(fileKey)) {
        return false;
      }
    } catch (NoSuchFileException expected) {
      // It is created below.
    }
    if (!Files.exists(path.resolveSibling(".")) || !placeOf(path).equals(place)) {
      throw new IOException("its directory was moved or removed while it was in use");
    }
    Object key = create(path);
    FileChannel reopened = FileChannel.open(path, READ, WRITE);
    channel.close();
    channel = reopened;
    fileKey = key;
    return true;
  }

  @Override
  public void close() throws IOException {
    try (directory) {
      channel.close();
    }
  }

  private static Object create(Path path) throws IOException {
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException expected) {
      // The usual case. A failed exclusive creation opens no descriptor, so it drops no lock.
    }
    return keyOf(path);
  }

  private static Object keyOf(Path path) throws IOException {
    return Files.getAttribute(path, "fileKey");
  }
}
