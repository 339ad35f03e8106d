package io.sketchbook.internal.store;

import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of one sketch by a store: its file, its kernel, and a count of the handles that use
 * them.
 */
public final class OpenSketch {
  private static final long CLOSED = Long.MIN_VALUE / 2;

  public final SketchFile file;
  public final Kernel kernel;
  final MappedFile.Use use;
  private final AtomicLong handles = new AtomicLong();
  private long writers;

  OpenSketch(SketchFile file, MappedFile.Use use, KernelFactory kernels) {
    this.file = file;
    this.use = use;
    kernel = kernels.create(file, file.layout);
  }

  /** Maps the sketch of this name, or returns null if there is none. */
  static @Nullable OpenSketch open(
      StoreDirectory directory,
      String name,
      boolean writable,
      MappedFile.Use use,
      KernelFactory kernels) {
    while (true) {
      MappedFile mapping = new MappedFile(use);
      OpenSketch sketch = null;
      try (WordFile opened = WordFile.open(directory.pathOf(name), writable)) {
        SketchFile file = SketchFile.map(directory, name, opened, writable, mapping);
        sketch = new OpenSketch(file, use, kernels);
        return sketch;
      } catch (NoSuchFileException e) {
        if (!directory.has(name)) {
          return null;
        }
      } catch (IOException e) {
        throw FileErrors.cannot("open", directory.pathOf(name), e);
      } finally {
        if (sketch == null) {
          mapping.unmap();
        }
      }
    }
  }

  /** Says whether this store can update the file. */
  boolean isWritten() {
    return file.writable && kernel.takesUpdates();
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

  /** Counts a handle that is about to make its first update. Waits while the last is leaving. */
  synchronized void addWriter() {
    writers++;
  }

  /**
   * Counts one such handle less, and says whether it was the last. If so, ends the lease before
   * another can come: its update would run without the lock, and a merge could copy half of it.
   */
  synchronized boolean removeWriter(Runnable endLease) {
    boolean last = --writers == 0;
    if (last) {
      endLease.run();
    }
    return last;
  }
}
