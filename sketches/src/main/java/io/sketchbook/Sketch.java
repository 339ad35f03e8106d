package io.sketchbook;

import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;

/**
 * A handle to one sketch in a store. Any number of threads may share it.
 *
 * <p>If the sketch is replaced, the handle moves to the new one. If it is deleted, calls throw
 * {@link NoSuchSketchException}. After {@link #close}, they throw {@link IllegalStateException}.
 */
@SuppressWarnings("try")
public abstract class Sketch implements AutoCloseable {
  /*
   * Every call pins the mapping. A query then checks the file first. An update checks it after its
   * last CAS, and starts over if it went to a file that nobody will read. Calls for one key spell
   * out the loop of read() or update(), with a cheaper pin and no lambda between them and the CAS.
   */

  /** A call on a batch. It takes all that it needs as arguments, so that it allocates nothing. */
  interface BatchCall<R> {
    int on(Cells cells, KeyBatch batch, R results);
  }

  private final Attachments attachments;
  private Attachment attachment;
  private volatile Cells cells;
  private volatile boolean closed;

  Sketch(Attachments attachments, Attachment attachment) {
    this.attachments = attachments;
    this.attachment = attachment;
    cells = attachment.cells;
  }

  /** Returns the name of the sketch in its store. */
  public final String name() {
    return cells.file.name();
  }

  /**
   * Returns a number that tells this sketch from any other that has had its name. It stays the same
   * when the sketch is replaced or restored, and is new when the name is deleted and created again.
   * A staged sketch takes the id of the one that it replaces. A sketch begun in format 1 has id 0.
   */
  public final long id() {
    return read(present -> present.file.sketchId());
  }

  /** Returns the parameters of the sketch, which a replacement may change. */
  public abstract SketchSpec<?> spec();

  /** Returns an empty batch for up to this many keys. A top-K's serves other sketches as well. */
  public final KeyBatch newBatch(int capacity) {
    return spec().newBatch(capacity);
  }

  /** Returns the length of the file. */
  public final long sizeInBytes() {
    return read(Cells::byteSize);
  }

  /** Returns the forms in which keys have been added, by any process. */
  public final Set<KeyForm> keyForms() {
    long state = read(present -> present.file.state());
    Set<KeyForm> forms = EnumSet.allOf(KeyForm.class);
    forms.removeIf(form -> !StateWord.has(state, form.flag));
    return forms;
  }

  /**
   * Says whether adds that returned may be missing from this sketch, or from one merged into it:
   * because the disk failed to take them, or because the machine went down between an add and the
   * next clean close. It stays true until {@link SketchStore#dismissLostAdds}.
   */
  public final boolean mayHaveLostAdds() {
    return read(present -> WriterMark.mayHaveLostAdds(present.file));
  }

  /**
   * Returns once every add that has returned, in any process, is on the disk. A read-only handle
   * does that too.
   *
   * @throws java.io.UncheckedIOException if the disk has failed to take any since this store opened
   *     the sketch, whichever process met the failure first
   */
  public final void sync() {
    while (!read(present -> sync(present.file))) {
      // It was replaced meanwhile, and its successor needs the sync.
    }
  }

  /** Syncs, and ends this handle only. Closing the store does so for all of its handles. */
  @Override
  public final synchronized void close() {
    if (!closed) {
      closed = true;
      attachments.release(attachment);
    }
  }

  @Override
  public final String toString() {
    return cells.file.layout.kind().label() + " " + cells.file;
  }

  /** Returns the cells that were last current. They may be read only under a pin. */
  final Cells cells() {
    if (closed) {
      throw new IllegalStateException(
          "this handle to " + cells.file + " was closed; ask the store for a new one");
    }
    return cells;
  }

  /** Leaves cells whose file is gone or no longer mapped. */
  final synchronized void moveOnFrom(Cells stale) {
    if (cells() == stale) {
      attachment = attachments.successorOf(attachment);
      cells = attachment.cells;
    }
  }

  /** Gives back at once the disk space of a file that this handle has just replaced. */
  final void dropReplaced() throws IOException {
    attachments.dropIfStale(name());
  }

  /** Applies a function to the present cells, which stay mapped until it returns. */
  final <T> T read(Function<Cells, T> function) {
    Cells present = pinPresent();
    try {
      return function.apply(present);
    } finally {
      present.file.mapping.unpin();
    }
  }

  final <R> int read(BatchCall<R> call, KeyBatch batch, R results) {
    Cells present = pinPresent();
    try {
      return call.on(present, batch, results);
    } finally {
      present.file.mapping.unpin();
    }
  }

  final <R> int update(int keyForms, BatchCall<R> call, KeyBatch batch, R results) {
    while (true) {
      Cells seen = cells();
      try (Pin pin = seen.file.mapping.pin()) {
        if (seen.file.beginUpdate(keyForms)) {
          int result = call.on(seen, batch, results);
          if (seen.file.confirmUpdate()) {
            return result;
          }
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(seen);
    }
  }

  final void mergeFrom(Sketch other) {
    other.read(this::mergeFrom);
  }

  /** Takes in cells that the caller keeps mapped, and returns them. */
  final Cells mergeFrom(Cells source) {
    while (!read(
        target -> target.file.beginUpdate(0) && target.merge(source).file.confirmUpdate())) {
      // It was replaced meanwhile, and its successor needs the merge.
    }
    return source;
  }

  /** Returns the present cells with a pin, which the caller must end by {@code unpin}. */
  final Cells pinPresent() {
    Cells seen = cells();
    while (!seen.file.pinIfCurrent()) {
      moveOnFrom(seen);
      seen = cells();
    }
    return seen;
  }

  private static boolean sync(SketchFile file) {
    try {
      file.writeBack.sync();
      return file.isInStore();
    } catch (IOException e) {
      throw FileErrors.cannot("sync", file.location.path(), e);
    }
  }
}
