package io.sketchbook.internal.file;

import static io.sketchbook.format.internal.Header.STATE_OFFSET;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;

/**
 * Notices that a read-only mapping has been left behind by overlayfs. A file in a container's image
 * is copied to the upper layer when someone opens it for writing, and earlier mappings go on
 * showing the image.
 *
 * <p>So every writer on an overlay changes the state word and rings the {@link OverlayBell} before
 * its first add. A reader then compares its state word with the one under the file's path. Once it
 * sees its own word change, it has the writers' file and needs no more watching.
 */
final class OverlayWatch {
  private final OverlayBell bell;
  private final FileLocation location;
  private final Words header;
  private final long firstState;
  private volatile long ringsAnswered = -1;

  OverlayWatch(OverlayBell bell, FileLocation location, Words header) {
    this.bell = bell;
    this.location = location;
    this.header = header;
    firstState = header.getVolatile(STATE_OFFSET);
  }

  boolean isNeeded() {
    return header.getVolatile(STATE_OFFSET) == firstState;
  }

  boolean isLeftBehind() throws IOException {
    long rings = bell.rings();
    if (rings == ringsAnswered) {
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
    ringsAnswered = rings;
    return false;
  }
}
