package io.sketchbook;

import static io.sketchbook.format.Header.STATE_OFFSET;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices that a read-only mapping has been left behind by overlayfs. A file in a container's image
 * is copied to the upper layer when someone opens it for writing, and earlier mappings go on
 * showing the image.
 *
 * <p>So every writer on an overlay changes the state word and then waits out {@link #TRUST_NANOS}
 * before its first add. A reader trusts its mapping for that long after it has compared the state
 * word with the one under the file's path. Once it sees the word change, it has the writers' file.
 */
final class OverlayWatch {
  private static final long TRUST_NANOS = 1_000_000;

  private final FileLocation location;
  private final Words header;
  private final long firstState;
  private volatile long trustedUntil = System.nanoTime();

  OverlayWatch(FileLocation location, Words header) {
    this.location = location;
    this.header = header;
    firstState = header.getVolatile(STATE_OFFSET);
  }

  /** For a writer that has changed the state word: returns once no reader can have missed that. */
  static void awaitReaders() {
    long end = System.nanoTime() + TRUST_NANOS;
    for (long left = TRUST_NANOS; left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  boolean isNeeded() {
    return header.getVolatile(STATE_OFFSET) == firstState;
  }

  boolean isLeftBehind() throws IOException {
    long now = System.nanoTime();
    if (now - trustedUntil < 0) {
      return false;
    }
    ByteBuffer state = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
    try (WordFile file = WordFile.open(location.path(), false)) {
      file.read(STATE_OFFSET, state);
    } catch (NoSuchFileException e) {
      return isNeeded();
    }
    if ((state.getLong(0) != firstState || !location.update()) && isNeeded()) {
      return true;
    }
    trustedUntil = now + TRUST_NANOS;
    return false;
  }
}
