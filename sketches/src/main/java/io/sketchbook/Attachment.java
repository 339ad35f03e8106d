package io.sketchbook;

import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One mapping of one sketch by a store: its cells, and a count of the handles that use them. */
final class Attachment {
  private static final long CLOSED = Long.MIN_VALUE / 2;

  final Cells cells;
  final SketchFile file;
  final MappedFile.Use use;
  private final AtomicLong handles = new AtomicLong();

  private Attachment(Cells cells, MappedFile.Use use) {
    this.cells = cells;
    this.use = use;
    file = cells.file;
  }

  /** Maps the sketch of this name, or returns null if there is none. */
  static @Nullable Attachment open(
      StoreDirectory directory,
      String name,
      boolean writable,
      MappedFile.Use use,
      InstantSource clock) {
    while (true) {
      MappedFile mapping = new MappedFile(use);
      Attachment attachment = null;
      try (WordFile opened = WordFile.open(directory.pathOf(name), writable)) {
        SketchFile file = new SketchFile(directory, name, opened, writable, mapping);
        attachment = new Attachment(Cells.of(file, clock), use);
        return attachment;
      } catch (NoSuchFileException e) {
        if (!directory.has(name)) {
          return null;
        }
      } catch (IOException e) {
        throw FileErrors.cannot("open", directory.pathOf(name), e);
      } finally {
        if (attachment == null) {
          mapping.unmap();
        }
      }
    }
  }

  /** Says whether updates to the file need a lease. */
  boolean isWritten() {
    return file.writable && cells.takesUpdates();
  }

  /** Says whether the file is still mapped, and in the store. */
  boolean isCurrent() {
    boolean current = file.pinIfCurrent();
    if (current) {
      file.mapping.unpin();
      file.noteUse();
    }
    return current;
  }

  /**
   * Says whether a file that is still mapped has been deleted or replaced.
   *
   * @param onlyIfAnnounced whether to spare the directory a look if the header gives no cause
   */
  @SuppressWarnings("try")
  boolean hasLeftStore(boolean onlyIfAnnounced) throws IOException {
    try (Pin pin = file.mapping.pin()) {
      return (!onlyIfAnnounced || file.mayHaveMoved()) && !file.isStillFound();
    } catch (UnmappedException e) {
      return false;
    }
  }

  /** Counts one more handle, unless the last has been closed. */
  boolean retain() {
    return handles.incrementAndGet() > 0;
  }

  /** Counts one handle less, and says whether it was the last. */
  boolean release() {
    return handles.decrementAndGet() == 0 && handles.compareAndSet(0, CLOSED);
  }
}
