package io.sketchbook.internal.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * How the writers of a store on overlayfs tell its readers to {@linkplain OverlayWatch check their
 * mappings}. A writer appends a byte to a file, and waits a millisecond before it goes on. A reader
 * trusts for a millisecond the length that it last saw. So no reader misses a ring, however long it
 * was paused.
 */
final class OverlayBell {
  private static final long TRUST_NANOS = 1_000_000;

  private final File file;
  private volatile long rings;
  private volatile long trustedUntil = System.nanoTime();

  OverlayBell(Path path) {
    file = path.toFile();
  }

  void ring() throws IOException {
    Files.write(file.toPath(), new byte[1], CREATE, APPEND);
    long end = System.nanoTime() + TRUST_NANOS;
    for (long left = TRUST_NANOS; left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  /** Returns a number that has changed if any ring has returned since an earlier call. */
  long rings() {
    if (System.nanoTime() - trustedUntil >= 0) {
      listen();
    }
    return rings;
  }

  private synchronized void listen() {
    long now = System.nanoTime();
    if (now - trustedUntil >= 0) {
      rings = file.length();
      trustedUntil = now + TRUST_NANOS;
    }
  }
}
