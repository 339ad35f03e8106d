package io.sketchbook.internal.file;

import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.LockFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A store's standing as a writer of one file: it keeps the {@link WriterMark} set, and owes the
 * file a sync. It outlasts an eviction, so that neither unmapping nor mapping again waits for the
 * disk.
 *
 * <p>Writers share a lock, by which the last to leave knows that it may clear the mark, and a merge
 * that it may work on a copy. But a POSIX lock can vanish unnoticed, so no add relies on it. Both
 * of those clear the mark with a notice. A writer that then finds the mark gone sets it, which
 * makes the merge give up, and takes the lock again, which waits for a merge that was past that
 * point.
 */
public final class WriterLease {
  final FileIdentity identity;

  /** Whether a rebuild can pass the adds, and so the debt of a sync, on to another file. */
  final boolean mayHaveHeir;

  private final StoreDirectory directory;
  private final boolean keepsLock;

  /** Held to take or end the lease, which may be slow. This object's monitor is never held long. */
  private final Object changing = new Object();

  private LockFile.@Nullable Lock lock;
  private volatile long heldMark = WriterMark.NONE;
  private boolean taken;
  private boolean ended;

  private final List<SketchFile> mapped = new ArrayList<>(1);
  private String name;
  private boolean unsynced;
  private boolean expectsNoLoss;
  private long idleSince;

  /**
   * @param keepsLock false for a lease that takes the lock only while it sets the mark
   */
  WriterLease(SketchFile file, boolean keepsLock) {
    this.keepsLock = keepsLock;
    identity = file.identity;
    mayHaveHeir = file.layout.hasSuccessors();
    directory = file.directory;
    name = file.name();
  }

  /** Returns once the file's mark is on the disk. Says false if this lease has ended. */
  boolean hold(SketchFile file, boolean mayHaveUpdated) throws IOException {
    if (!adopt(file)) {
      return false;
    }
    long mark = WriterMark.of(file);
    if (mark != WriterMark.NONE && mark == heldMark) {
      return true;
    }
    synchronized (changing) {
      if (!adopt(file)) {
        return false;
      }
      if (mayHaveUpdated) {
        markAfterUpdate(file);
      } else {
        WriterMark.accept(file);
        markUnderLock(file);
      }
      taken = true;
      return true;
    }
  }

  /** Goes on without a mapping that is retired. Says whether that was the last. */
  synchronized boolean forget(SketchFile file) {
    if (mapped.remove(file)) {
      name = file.name();
      expectsNoLoss = file.writeBack.wouldBeToldOfFailure();
      idleSince = System.nanoTime();
    }
    return mapped.isEmpty();
  }

  /**
   * Goes on without a mapping whose last writer is closing, and says whether that was the last
   * mapping. If so, no other can join, since it would rely on a lock that is about to go.
   */
  synchronized boolean leave(SketchFile file) {
    boolean last = forget(file);
    ended |= last;
    file.demandCheck(); // The next handle to write must take the lease again.
    return last;
  }

  /** Returns a mapping of the file that was in use a moment ago, if there is one. */
  synchronized @Nullable SketchFile mappedFile() {
    return mapped.isEmpty() ? null : mapped.get(0);
  }

  synchronized String name() {
    SketchFile file = mappedFile();
    return file == null ? name : file.name();
  }

  synchronized long idleNanos() {
    return mapped.isEmpty() ? System.nanoTime() - idleSince : 0;
  }

  /** Says whether there can have been adds since the last sync, and counts one as begun. */
  synchronized boolean beginSync() {
    boolean needed = unsynced;
    unsynced = !mapped.isEmpty();
    return needed;
  }

  synchronized void syncFailed() {
    unsynced = true;
  }

  /** Tells a new mapping of a write-back that failed while there was none to notice it. */
  synchronized void brief(SketchFile file) {
    if (mapped.isEmpty() && expectsNoLoss) {
      file.writeBack.failIfFlagged();
    }
  }

  /** Syncs the file, and clears its mark unless there is another writer. */
  void end(SketchFile file) throws IOException {
    synchronized (changing) {
      abandon();
      if (!WriterMark.clearUnlessInUse(file)) {
        file.writeBack.sync();
      }
    }
  }

  /** Ends the lease and leaves the file alone. An add that comes later takes a new lease. */
  void abandon() throws IOException {
    synchronized (changing) {
      synchronized (this) {
        ended = true;
        mapped.forEach(SketchFile::demandCheck);
      }
      if (lock != null) {
        lock.release();
        lock = null;
      }
    }
  }

  private synchronized boolean adopt(SketchFile file) {
    if (!ended && !file.mapping.isRetired() && !mapped.contains(file)) {
      brief(file);
      mapped.add(file);
    }
    unsynced = true;
    return !ended;
  }

  /** Keeps merges from copying the update while it waits for the lock, and so counting it twice. */
  private void markAfterUpdate(SketchFile file) throws IOException {
    LockFile.Lock declaration = directory.declareWriterWithoutLock();
    try {
      WriterMark.set(file);
      markUnderLock(file);
    } finally {
      declaration.release();
    }
  }

  private void markUnderLock(SketchFile file) throws IOException {
    if (!keepsLock && file.layout.mergeRule().takesSums()) {
      directory.declareWritersWithoutLocks();
    }
    LockFile.Lock held = lock;
    if (held == null) {
      held = directory.locks().acquire(StoreDirectory.writersLock(identity), true);
      lock = keepsLock ? held : null;
    } else {
      held.retake();
    }
    try {
      long mark = WriterMark.set(file);
      WriterMark.sync(file, mark);
      if (!taken && directory.overlayBell() != null) {
        file.updateState(StateWord::withNotice);
        directory.awaitReaders();
      }
      mark = WriterMark.of(file);
      heldMark = WriterMark.isSynced(mark) ? mark : WriterMark.NONE;
    } finally {
      if (!keepsLock) {
        held.release();
      }
    }
  }
}
