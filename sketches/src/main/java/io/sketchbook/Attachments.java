package io.sketchbook;

import io.sketchbook.format.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sketches that a store has mapped, by name. Asking for one again costs a lookup. Past a limit
 * the one asked for least recently is let go; a handle that still uses it attaches again.
 */
final class Attachments {
  interface Reader<T> {
    T read(Cells cells) throws IOException;
  }

  interface DraftWork {
    void on(Cells cells) throws IOException;
  }

  private static final int SWEPT_PER_ADMISSION = 256;

  private final StoreDirectory directory;
  private final int limit;
  private final InstantSource clock;
  private final Map<String, Attachment> byName = new ConcurrentHashMap<>();
  private final AtomicLong admissions = new AtomicLong();
  private volatile boolean closed;

  Attachments(StoreDirectory directory, int limit, InstantSource clock) {
    this.clock = clock;
    this.directory = directory;
    this.limit = limit;
  }

  /** Returns the present sketch of this name, counted for one more handle, or null. */
  @Nullable Attachment retain(String name) {
    while (true) {
      requireOpen();
      Attachment attachment = byName.get(name);
      if (attachment == null) {
        attachment = Attachment.open(directory, name, directory.isWritable(), clock);
        if (attachment == null) {
          return null;
        }
        admit(name, attachment);
      }
      if (attachment.retain() && attachment.cells.file.isCurrent()) {
        return attachment;
      }
      evict(attachment);
    }
  }

  void release(Attachment attachment) {
    if (attachment.release()) {
      byName.remove(attachment.cells.file.name, attachment);
    }
  }

  /** Reads a sketch through a mapping of its own, which takes no lease and no place in here. */
  <T> T peek(String name, Reader<T> reader) throws IOException {
    requireOpen();
    Attachment attachment = Attachment.open(directory, name, false, clock);
    if (attachment == null) {
      throw directory.missing(name);
    }
    try {
      return reader.read(attachment.cells);
    } finally {
      attachment.end(false);
    }
  }

  /** Works on the cells of a file that has yet to get its name. */
  void withDraft(String name, WordFile draft, DraftWork work) throws IOException {
    SketchFile file = new SketchFile(directory, name, draft, true);
    try {
      work.on(Cells.of(file, clock));
    } finally {
      file.unmap(false);
    }
  }

  /** Finds what a handle goes on with, once its file is no longer current. */
  Attachment successorOf(Attachment old) {
    SketchFile file = old.cells.file;
    evict(old);
    try {
      while (true) {
        requireOpen();
        String present = file.presentName();
        if (present == null) {
          return replacementOf(file);
        }
        Attachment same = retain(present);
        if (same != null && same.cells.file.identity == file.identity) {
          return same;
        } else if (same != null) {
          release(same);
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannot("find", file.path, e);
    }
  }

  private Attachment replacementOf(SketchFile file) throws IOException {
    boolean replaced = StateWord.announcement(file.state()) == StateWord.REPLACING;
    String name = replaced ? file.lastName() : null;
    Attachment replacement = name == null ? null : retain(name);
    if (replacement != null) {
      if (replacement.cells.file.layout.kind() == file.layout.kind()) {
        return replacement;
      }
      release(replacement);
    }
    throw new NoSuchSketchException(
        "the sketch " + file + " was deleted; ask the store for it again to get a new one");
  }

  /** Lets go of a name's file if it is no longer current, so that its disk space comes back. */
  void dropIfStale(String name) throws IOException {
    Attachment attachment = byName.get(name);
    if (attachment != null && !directory.holds(name, attachment.cells.file.identity)) {
      evict(attachment);
    }
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "the store " + directory.root() + " was closed; open it again to use it");
    }
  }

  void syncAll() {
    dropRetired();
    forEach(Attachment::sync);
  }

  void close() {
    closed = true;
    try {
      forEach(attachment -> attachment.end(false));
    } finally {
      byName.clear();
    }
  }

  /** Goes on after a failure, and throws the first at the end. */
  private void forEach(Consumer<Attachment> action) {
    RuntimeException failure = null;
    for (Attachment attachment : byName.values()) {
      try {
        action.accept(attachment);
      } catch (RuntimeException e) {
        if (failure == null) {
          failure = e;
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Ends the attachment at once if another thread, or closing, came first. */
  private void admit(String name, Attachment attachment) {
    if (byName.putIfAbsent(name, attachment) != null || closed) {
      attachment.end(false);
      return;
    }
    if (admissions.incrementAndGet() % (1 + byName.size() / SWEPT_PER_ADMISSION) == 0) {
      dropRetired();
    }
    if (byName.size() > limit) {
      byName.values().stream()
          .filter(other -> other != attachment)
          .min(Comparator.comparingLong(Attachment::lastUse))
          .ifPresent(this::evict);
    }
  }

  /** Gives back the disk space of what other processes deleted or replaced, and nobody asks for. */
  private void dropRetired() {
    byName.values().stream().filter(Attachment::isRetired).forEach(this::evict);
  }

  private void evict(Attachment attachment) {
    try {
      attachment.end(true);
    } finally {
      byName.remove(attachment.cells.file.name, attachment);
    }
  }
}
