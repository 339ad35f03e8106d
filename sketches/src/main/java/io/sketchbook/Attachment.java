package io.sketchbook;

import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** A store's hold on one sketch: its cells, its writer's lease, and a count of its handles. */
final class Attachment {
  final Cells cells;
  private final @Nullable WriterLease lease;
  private long handles;
  private boolean ended;
  private volatile long lastUse = System.nanoTime();

  private Attachment(Cells cells, @Nullable WriterLease lease) {
    this.cells = cells;
    this.lease = lease;
  }

  /** Maps the sketch of this name, or returns null if there is none. */
  static @Nullable Attachment open(
      StoreDirectory directory, String name, boolean writable, InstantSource clock) {
    while (true) {
      try (WordFile opened = WordFile.open(directory.pathOf(name), writable)) {
        return attach(new SketchFile(directory, name, opened, writable), clock);
      } catch (NoSuchFileException e) {
        if (!directory.has(name)) {
          return null;
        }
      } catch (IOException e) {
        throw FileErrors.cannot("open", directory.pathOf(name), e);
      }
    }
  }

  private static Attachment attach(SketchFile file, InstantSource clock) throws IOException {
    try {
      Cells cells = Cells.of(file, clock);
      return new Attachment(
          cells, file.writable && cells.takesUpdates() ? new WriterLease(file) : null);
    } catch (IOException | RuntimeException e) {
      file.unmap(false);
      throw e;
    }
  }

  long lastUse() {
    return lastUse;
  }

  /** Counts one more handle, unless it is too late. */
  synchronized boolean retain() {
    handles++;
    lastUse = System.nanoTime();
    return !ended;
  }

  /** Says whether the store has deleted or replaced the sketch. */
  synchronized boolean isRetired() {
    return !ended && cells.file.hasAnnouncement() && !cells.file.isInStore();
  }

  /** Counts one handle less, makes its adds durable, and says whether it was the last. */
  boolean release() {
    synchronized (this) {
      if (ended || --handles == 0) {
        end(false);
        return true;
      }
    }
    sync();
    return false;
  }

  void sync() {
    try {
      if (lease != null) {
        cells.file.sync();
      }
    } catch (IOException e) {
      throw FileErrors.cannot("sync", cells.file.path, e);
    }
  }

  /**
   * Syncs and lets go. Detaching comes first, so an add either precedes the sync or notices.
   *
   * @param inUse whether handles may go on, and so must be able to finish their calls
   */
  synchronized void end(boolean inUse) {
    if (ended) {
      return;
    }
    ended = true;
    cells.file.detach();
    try {
      if (lease != null) {
        lease.release();
      }
    } catch (IOException e) {
      throw FileErrors.cannot("sync", cells.file.path, e);
    } finally {
      cells.file.unmap(inUse);
    }
  }
}
