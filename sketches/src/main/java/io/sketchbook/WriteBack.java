package io.sketchbook;

import io.sketchbook.format.StateWord;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * Syncs one mapped file, and makes a failure known to everyone.
 *
 * <p>After a failed write-back Linux calls the pages clean, and tells each descriptor that was open
 * at the time, once. A mapping keeps its descriptor's place in that, so a sync through the mapping
 * misses no failure, where one through a new descriptor would. For all later callers the failure is
 * kept here, and in the file's flag of lost adds.
 */
final class WriteBack {
  private final SketchFile file;
  private volatile @Nullable IOException failure;

  WriteBack(SketchFile file) {
    this.file = file;
  }

  /** Returns once every update is on the disk, unless the sketch was deleted or replaced. */
  void sync() throws IOException {
    file.location.visit(false, this::flush);
  }

  /** Says whether the flag of lost adds, if it is set or were to be, stands for a failed sync. */
  boolean wouldBeToldOfFailure() {
    return failure != null || !StateWord.has(file.knownState(), StateWord.LOST_ADDS);
  }

  /** Takes the flag as a failure that came while this store did not have the file mapped. */
  void failIfFlagged() {
    if (isFlagged()) {
      failure = new IOException("the sketch may have lost adds since it was last written here");
    }
  }

  private synchronized boolean flush(WordFile descriptor) throws IOException {
    if (failure != null && file.writable && !isFlagged()) {
      failure = null; // Someone has dismissed it.
    }
    IOException earlier = failure;
    try {
      file.mapping.force();
      // A read-only mapping syncs nothing, and a file that grows may have stages beyond this one.
      if (!file.writable || file.layout.grows()) {
        descriptor.sync();
      }
    } catch (NoSuchFileException moved) {
      throw moved;
    } catch (IOException e) {
      failure = e;
      flag(e);
      throw e;
    }
    if (earlier != null) {
      throw new IOException(
          "an earlier sync failed ("
              + earlier.getMessage()
              + "); mend the disk, and then restore the sketch or dismiss its lost adds",
          earlier);
    }
    return true;
  }

  private void flag(IOException cause) {
    if (file.writable) {
      try {
        // Through a CAS even if it is set, so that the header is dirty and gets another chance.
        file.updateState(state -> StateWord.with(state, StateWord.LOST_ADDS));
        file.mapping.force();
      } catch (IOException e) {
        cause.addSuppressed(e);
      }
    }
  }

  private boolean isFlagged() {
    return StateWord.has(file.state(), StateWord.LOST_ADDS);
  }
}
