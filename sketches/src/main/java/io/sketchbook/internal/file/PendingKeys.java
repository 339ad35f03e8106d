package io.sketchbook.internal.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.KeyHash;
import io.sketchbook.offheap.IoFunction;
import io.sketchbook.offheap.LockFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/**
 * The hashes of one filter's keys whose transactions may yet commit, in files that outlive their
 * writers.
 *
 * <p>A transaction locks a free file {@code <filter>-<day>-<slot>}, appends its hashes, and cuts
 * them off once it has committed. If it fails or dies they stay, since the database may still carry
 * out a commit that it was sent, and the file's next user appends after them. The day in the name
 * lets every file fall idle, and a file that has been idle for a day is removed.
 */
public final class PendingKeys {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final String LOCK_FILE = ".lock";

  /** The hashes of one transaction. Closing leaves those that were not cleared. */
  public static final class Entry implements AutoCloseable {
    private final LockFile.Lock lock;
    private final RandomAccessFile file; // An interrupt would close a channel.
    private final long start;

    private Entry(Path path, LockFile.Lock lock) throws IOException {
      this.lock = lock;
      // A writer that was killed may have left part of a hash, whose key it never went on to add.
      start = path.toFile().length() / Long.BYTES * Long.BYTES;
      file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Writes this transaction's hashes from an index on. */
    public void write(long index, long[] hashes) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(hashes.length * Long.BYTES).order(LITTLE_ENDIAN);
      bytes.asLongBuffer().put(hashes);
      file.seek(start + index * Long.BYTES);
      file.write(bytes.array());
    }

    public void clear() throws IOException {
      file.setLength(start);
    }

    @Override
    public void close() throws IOException {
      try {
        file.close();
      } finally {
        lock.release();
      }
    }
  }

  private final Path directory;
  private final String filter;

  public PendingKeys(Path directory, String name) throws IOException {
    this.directory = Files.createDirectories(directory);
    filter = "%016x".formatted(KeyHash.of(name));
  }

  /** Waits for the lock that keeps the filter's rebuilds apart. */
  public LockFile.Lock lockOutOtherRebuilds() throws IOException {
    return withLocks(locks -> locks.acquire(lockNumber(filter), false));
  }

  /** Takes a free file, without waiting. */
  public Entry newEntry() throws IOException {
    return withLocks(this::newEntry);
  }

  /** Gives at least the hashes that were written before this call, and are not cleared in it. */
  public void forEach(LongConsumer consumer) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, filter + "-*")) {
      for (Path file : files) {
        for (LongBuffer hashes = read(file); hashes.hasRemaining(); ) {
          consumer.accept(hashes.get());
        }
      }
    }
  }

  /** Removes the idle files of every filter. */
  public void sweep() throws IOException {
    withLocks(this::sweep);
  }

  /** Doubling the range finds a free slot in a few tries, and uses few more than are busy. */
  private Entry newEntry(LockFile locks) throws IOException {
    String today = filter + "-" + System.currentTimeMillis() / DAY_MILLIS + "-";
    for (long slots = 1; ; slots *= 2) {
      Path path = directory.resolve(today + ThreadLocalRandom.current().nextLong(slots));
      if (!Files.exists(path)) {
        sweep(locks);
      }
      LockFile.Lock lock = locks.tryAcquire(lockNumber(path.getFileName().toString()), false);
      if (lock != null) {
        try {
          return new Entry(path, lock);
        } catch (IOException | RuntimeException e) {
          lock.release();
          throw e;
        }
      }
    }
  }

  private boolean sweep(LockFile locks) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*-*-*")) {
      for (Path file : files) {
        if (isIdle(file)) {
          locks.ifFree(
              lockNumber(file.getFileName().toString()),
              () -> isIdle(file) && Files.deleteIfExists(file));
        }
      }
    }
    return true;
  }

  private static boolean isIdle(Path file) {
    return System.currentTimeMillis() - file.toFile().lastModified() > DAY_MILLIS;
  }

  private static LongBuffer read(Path file) throws IOException {
    try {
      return ByteBuffer.wrap(Files.readAllBytes(file)).order(LITTLE_ENDIAN).asLongBuffer();
    } catch (NoSuchFileException swept) {
      return LongBuffer.allocate(0);
    }
  }

  private static long lockNumber(String name) {
    return KeyHash.of(name) >>> 2;
  }

  /** A held lock keeps the lock file open, so this class has nothing of its own to close. */
  private <T> T withLocks(IoFunction<LockFile, T> work) throws IOException {
    LockFile locks = LockFile.open(directory.resolve(LOCK_FILE));
    try {
      return work.apply(locks);
    } finally {
      locks.close();
    }
  }
}
