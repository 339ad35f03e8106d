package io.sketchbook.offheap;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Numbered locks between threads and processes, which the OS frees when their holder dies. Lock
 * {@code n} is a POSIX lock on byte {@code n} of an empty file. None is reentrant.
 *
 * <p>A process loses its POSIX locks when it closes any descriptor of the file, so the JVM has one
 * channel for each file, whatever path led to it. Waiting is by polling, because an interrupt
 * inside {@link FileChannel#lock} would close that channel.
 */
public final class LockFile {
  /** Also the monitor for all state in this class. Nothing waits while holding it. */
  private static final Map<Object, LockFile> OPEN = new HashMap<>();

  /** A held lock. Releasing it twice is harmless. */
  public interface Lock {
    void release() throws IOException;
  }

  /** Work to do under a lock. */
  public interface Section<T> {
    T run() throws IOException;
  }

  private static final class Hold {
    final FileLock lock;
    int holders;

    Hold(FileLock lock) {
      this.lock = lock;
    }
  }

  private final Path path;
  private final Object key;
  private final FileChannel channel;
  private final Map<Long, Hold> holds = new HashMap<>();
  private int users;

  private LockFile(Path path, Object key, FileChannel channel) {
    this.path = path;
    this.key = key;
    this.channel = channel;
  }

  /** Opens the file, creating it if needed. Each call needs its own {@link #close}. */
  public static LockFile open(Path path) throws IOException {
    synchronized (OPEN) {
      try {
        Files.createFile(path);
      } catch (FileAlreadyExistsException expected) {
        // The usual case. A failed exclusive creation opens no descriptor, so it drops no lock.
      }
      Object key = Files.getAttribute(path, "fileKey");
      LockFile file = OPEN.get(key);
      if (file == null) {
        file = new LockFile(path, key, FileChannel.open(path, READ, WRITE));
        OPEN.put(key, file);
      }
      file.users++;
      return file;
    }
  }

  public void close() throws IOException {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(key);
        channel.close();
      }
    }
  }

  /** Waits for the exclusive lock, and holds it while the section runs. */
  public <T> T underLock(long number, Section<T> section) throws IOException {
    return holding(acquire(number, false), section);
  }

  /** Runs the section if the exclusive lock is free now, and says if it ran and returned true. */
  public boolean ifFree(long number, Section<Boolean> section) throws IOException {
    Lock lock = tryAcquire(number, false);
    return lock != null && holding(lock, section);
  }

  /** Waits for a lock. An interrupt does not end the wait, and stays set for the caller. */
  public Lock acquire(long number, boolean shared) throws IOException {
    IdleStrategy idle = new BackoffIdleStrategy(0, 4, 50_000, 2_000_000);
    boolean interrupted = false;
    try {
      while (true) {
        Lock lock = tryAcquire(number, shared);
        if (lock != null) {
          return lock;
        }
        interrupted |= Thread.interrupted();
        idle.idle();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Takes a lock if it is free now. A held lock keeps the file open, whoever closes it. */
  public @Nullable Lock tryAcquire(long number, boolean shared) throws IOException {
    synchronized (OPEN) {
      if (users == 0) {
        throw new IllegalStateException(
            "the store of " + path + " was closed; open it again to use it");
      }
      Hold hold = holds.get(number);
      if (hold == null) {
        FileLock lock = tryLock(number, shared);
        if (lock == null) {
          return null;
        }
        hold = new Hold(lock);
        holds.put(number, hold);
      } else if (!shared || !hold.lock.isShared()) {
        return null;
      }
      hold.holders++;
      users++;
      return releaseOnce(number, hold);
    }
  }

  private @Nullable FileLock tryLock(long number, boolean shared) throws IOException {
    try {
      return channel.tryLock(number, 1, shared);
    } catch (OverlappingFileLockException e) {
      throw new IOException("another class loader in this JVM has loaded Sketchbook too", e);
    }
  }

  private Lock releaseOnce(long number, Hold hold) {
    AtomicBoolean held = new AtomicBoolean(true);
    return () -> {
      if (held.getAndSet(false)) {
        release(number, hold);
      }
    };
  }

  private void release(long number, Hold hold) throws IOException {
    synchronized (OPEN) {
      if (--hold.holders == 0) {
        holds.remove(number);
        hold.lock.release();
      }
      close();
    }
  }

  private static <T> T holding(Lock lock, Section<T> section) throws IOException {
    try {
      return section.run();
    } finally {
      lock.release();
    }
  }
}
