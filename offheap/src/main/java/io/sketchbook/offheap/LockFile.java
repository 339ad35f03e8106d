package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Numbered locks between threads and processes, which the OS frees when their holder dies. Lock
 * {@code n} is a POSIX lock on byte {@code n} of an empty file. None is reentrant.
 *
 * <p>All users in the JVM share one {@link LockChannel} for each file. Waiting is by polling,
 * because an interrupt inside a blocking lock would close that channel.
 */
public final class LockFile {
  /** Also the monitor for all state in this class. Nothing waits while holding it. */
  private static final Map<Object, LockFile> OPEN = new HashMap<>();

  /** A held lock. */
  public interface Lock {
    /** Releases the lock. Doing so twice is harmless. */
    void release() throws IOException;

    /** Waits to take the lock from the OS again, for a holder who has found that it was lost. */
    void retake() throws IOException;
  }

  private final Path path;
  private final LockChannel channel;
  private final Map<Long, Hold> holds = new HashMap<>();
  private int users;

  private LockFile(Path path, LockChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  /** Opens the file, creating it if needed. Each call needs its own {@link #close}. */
  public static LockFile open(Path path) throws IOException {
    Path real = Files.isSymbolicLink(path) ? path.toRealPath() : path;
    synchronized (OPEN) {
      LockFile file = OPEN.get(LockChannel.placeOf(real));
      if (file == null) {
        file = new LockFile(real, new LockChannel(real, true));
        OPEN.put(file.channel.place(), file);
      }
      file.users++;
      return file;
    }
  }

  /** Says whether anyone has an exclusive lock in a range. Needs only the right to read. */
  public static boolean isAnyTaken(Path path, long first, long count) throws IOException {
    synchronized (OPEN) {
      LockFile file = OPEN.get(LockChannel.placeOf(path));
      if (file != null) {
        file.followRemoval();
        return isAnyTaken(file.channel, first, count);
      }
      try (LockChannel channel = new LockChannel(path, false)) {
        return isAnyTaken(channel, first, count);
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }

  public void close() throws IOException {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(channel.place());
        channel.close();
      }
    }
  }

  /** Waits for the exclusive lock, and holds it while the section runs. */
  public <T> T underLock(long number, IoSupplier<T> section) throws IOException {
    return holding(acquire(number, false), section);
  }

  /** Runs the section if the exclusive lock is free now, and says if it ran and returned true. */
  public boolean ifFree(long number, IoSupplier<Boolean> section) throws IOException {
    Lock lock = tryAcquire(number, false);
    return lock != null && holding(lock, section);
  }

  /** Waits for a lock. An interrupt does not end the wait, and stays set for the caller. */
  public Lock acquire(long number, boolean shared) throws IOException {
    return await(() -> Optional.ofNullable(tryAcquire(number, shared)));
  }

  /** Takes a lock if it is free now. A held lock keeps the file open, whoever closes it. */
  public @Nullable Lock tryAcquire(long number, boolean shared) throws IOException {
    synchronized (OPEN) {
      if (users == 0) {
        throw new IllegalStateException(
            "the store of " + path + " was closed; open it again to use it");
      }
      followRemoval();
      Hold hold = holds.get(number);
      if (hold == null) {
        hold = new Hold(number, shared);
      } else if (!shared || !hold.shared) {
        return null;
      }
      if (hold.lock == null && !hold.take()) {
        return null;
      }
      holds.put(number, hold);
      hold.holders++;
      users++;
      return new HeldLock(hold);
    }
  }

  private void followRemoval() throws IOException {
    if (channel.reopenIfRemoved()) {
      for (Hold hold : holds.values()) {
        hold.take();
      }
    }
  }

  private static boolean isAnyTaken(LockChannel channel, long first, long count)
      throws IOException {
    try (FileLock probe = channel.tryLock(first, count, true)) {
      return probe == null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return true;
    }
  }

  private static <T> T await(IoSupplier<Optional<T>> attempt) throws IOException {
    IdleStrategy idle = new BackoffIdleStrategy(0, 4, 50_000, 2_000_000);
    boolean interrupted = false;
    try {
      while (true) {
        Optional<T> result = attempt.get();
        if (result.isPresent()) {
          return result.get();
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

  private static <T> T holding(Lock lock, IoSupplier<T> section) throws IOException {
    try {
      return section.get();
    } finally {
      lock.release();
    }
  }

  /** One lock of the OS, for all its holders in this JVM. */
  private final class Hold {
    final long number;
    final boolean shared;
    @Nullable FileLock lock;
    int holders;

    Hold(long number, boolean shared) {
      this.number = number;
      this.shared = shared;
    }

    boolean take() throws IOException {
      drop();
      lock = channel.tryLock(number, 1, shared);
      return lock != null;
    }

    void drop() throws IOException {
      if (lock != null && lock.isValid()) {
        lock.release();
      }
      lock = null;
    }
  }

  private final class HeldLock implements Lock {
    private final Hold hold;
    private final AtomicBoolean held = new AtomicBoolean(true);

    HeldLock(Hold hold) {
      this.hold = hold;
    }

    @Override
    public void release() throws IOException {
      if (held.getAndSet(false)) {
        synchronized (OPEN) {
          if (--hold.holders == 0) {
            holds.remove(hold.number);
            hold.drop();
          }
          close();
        }
      }
    }

    @Override
    public void retake() throws IOException {
      await(
          () -> {
            synchronized (OPEN) {
              followRemoval();
              return hold.take() ? Optional.of(hold) : Optional.empty();
            }
          });
    }
  }
}
