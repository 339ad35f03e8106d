package io.sketchbook.internal.file;

import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.IoRunnable;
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
public final class WriteBack {
  private final SketchFile file;
  private volatile @Nullable IOException failure;

  /**
   * Whether to take the flag of lost adds for a failure. That is for those who may have missed one:
   * a reader, whose mapping cannot sync, and a writer who had the file unmapped for a while.
   */
  private volatile boolean heedsFlag;

  /** The process that promoted a successor may have yet to sync its new name. */
  private boolean isNameSynced;

  WriteBack(SketchFile file) {
    this.file = file;
    heedsFlag = !file.writable && !WriterMark.mayHaveLostAdds(file);
  }

  /** Returns once every update is on the disk, unless the sketch was deleted or replaced. */
  public void sync() throws IOException {
    if (file.directory.isDurable()) {
      boolean found = file.location.visit(false, this::flush) != null;
      if (file.layout.hasSuccessors() && !(found && file.isStillFound())) {
        syncHeir();
      }
    }
  }

  /** Syncs what the sketch was rebuilt into, if anything. It needs no mapping. */
  public void syncHeir() throws IOException {
    if (file.layout.hasSuccessors()) {
      SuccessorFiles.syncHeir(file.directory, file.identity, file.name());
    }
  }

  /** Syncs what was written through a descriptor, which may meet a failure of earlier adds. */
  public void sync(WordFile descriptor) throws IOException {
    rememberFailure(() -> file.directory.sync(descriptor));
  }

  /** Does the same for one range, and leaves the file's other pages as they are. */
  void sync(WordFile descriptor, long offset, long length) throws IOException {
    if (file.directory.isDurable()) {
      rememberFailure(() -> descriptor.sync(offset, length));
    }
  }

  private void rememberFailure(IoRunnable sync) throws IOException {
    try {
      sync.run();
    } catch (NoSuchFileException moved) {
      throw moved;
    } catch (IOException e) {
      throw remembered(e);
    }
  }

  /** Says whether the flag of lost adds, if it is set or were to be, would be news of a failure. */
  boolean wouldBeToldOfFailure() {
    return failure != null || heedsFlag || !StateWord.has(file.knownState(), StateWord.LOST_ADDS);
  }

  /** Takes the flag, if it is set, for a failure that came while the file was not mapped. */
  void failIfFlagged() {
    heedsFlag = isFlagged();
  }

  /** Goes on from an earlier mapping of this file, which could notice no failure once evicted. */
  public void takeOverFrom(SketchFile earlier) {
    if (file.writable
        && earlier.identity.equals(file.identity)
        && earlier.writeBack.wouldBeToldOfFailure()
        && file.mapping.tryPin()) {
      try {
        failIfFlagged();
      } finally {
        file.mapping.unpin();
      }
    }
  }

  private synchronized boolean flush(WordFile descriptor) throws IOException {
    if (file.writable && (failure != null || heedsFlag) && !isFlagged()) {
      failure = null; // Someone has dismissed it.
      heedsFlag = false;
    }
    IOException earlier = failure;
    try {
      file.mapping.force();
    } catch (IOException e) {
      throw remembered(e);
    }
    // A read-only mapping syncs nothing, and a file that grows may have stages beyond this one.
    if (!file.writable || file.layout.grows()) {
      sync(descriptor);
    }
    if (file.layout.hasSuccessors()) {
      new SuccessorFiles(file).sync();
      if (!isNameSynced) {
        file.directory.sync(descriptor.path().resolveSibling("."));
        isNameSynced = true;
      }
    }
    if (earlier != null) {
      throw new IOException(
          "an earlier sync failed ("
              + earlier.getMessage()
              + "); mend the disk, and then restore the sketch or dismiss its lost adds",
          earlier);
    } else if (heedsFlag && isFlagged()) {
      throw new IOException(
          "it may have lost adds since this store opened it, by a failed sync in another process or"
              + " by a merge of a sketch that had; restore it, or dismiss its lost adds");
    }
    return true;
  }

  private IOException remembered(IOException cause) {
    boolean isFirst = failure == null;
    failure = cause;
    if (file.writable) {
      try {
        // Through a CAS even if it is set, so that the header is dirty and gets another chance.
        file.updateState(
            state ->
                isFirst
                    ? StateWord.afterPowerLoss(state, file.layout)
                    : StateWord.with(state, StateWord.LOST_ADDS));
        file.mapping.force();
      } catch (IOException e) {
        cause.addSuppressed(e);
      }
    }
    return cause;
  }

  private boolean isFlagged() {
    return StateWord.has(file.state(), StateWord.LOST_ADDS);
  }
}
