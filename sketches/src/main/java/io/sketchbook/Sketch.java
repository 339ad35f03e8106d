package io.sketchbook;

import io.sketchbook.format.StateWord;
import java.util.EnumSet;
import java.util.Set;

/**
 * A handle to one sketch in a store. Any number of threads may share it.
 *
 * <p>If the sketch is replaced, the handle moves to the new one. If it is deleted, calls throw
 * {@link NoSuchSketchException}. After {@link #close}, they throw {@link IllegalStateException}.
 */
public abstract class Sketch implements AutoCloseable {
  /*
   * A query checks the file first: current(). An update checks it after its last CAS, and starts
   * over if it went to a file that nobody will read:
   *
   *   do { cells = forUpdate(form); result = cells.update(hash); } while (!landed(cells));
   */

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
    return cells.file.name;
  }

  /** Returns the parameters of the sketch, which a replacement may change. */
  public abstract SketchSpec<?> spec();

  /** Returns an empty batch for up to this many keys. A top-K's serves other sketches as well. */
  public final KeyBatch newBatch(int capacity) {
    return spec().newBatch(capacity);
  }

  /** Returns the length of the file. */
  public final long sizeInBytes() {
    return current().byteSize();
  }

  /** Returns the forms in which keys have been added, by any process. */
  public final Set<KeyForm> keyForms() {
    long state = current().file.state();
    Set<KeyForm> forms = EnumSet.allOf(KeyForm.class);
    forms.removeIf(form -> !StateWord.has(state, form.flag));
    return forms;
  }

  /**
   * Says whether the machine went down while this sketch, or one merged into it, was open for
   * writing. Adds after the last sync may then be missing. A killed process does not cause this,
   * unless the machine restarts before another writer has closed the sketch.
   */
  public final boolean mayHaveLostAdds() {
    return WriterLease.mayHaveLostAdds(current().file);
  }

  /** Returns once every add that has returned, in any process, is on the disk. */
  public final void sync() {
    Attachment synced;
    do {
      current();
      synced = attachment();
      synced.sync();
    } while (!landed(synced.cells));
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

  final Cells current() {
    Cells seen = open();
    return seen.file.isQuiet() ? seen : catchUp(seen);
  }

  /** Records the forms of key first, so that no reader finds a key of a form it was not told of. */
  final Cells forUpdate(int keyForms) {
    Cells seen = open();
    SketchFile file = seen.file;
    return file.writable && StateWord.has(file.knownState(), keyForms) ? seen : prepare(keyForms);
  }

  /** Says whether an update to these cells counts. If not, the handle has moved on. */
  final boolean landed(Cells updated) {
    return updated.file.isQuiet() || catchUp(updated).file.identity == updated.file.identity;
  }

  /** Returns the present cells, if this handle may change them. */
  final Cells forChange() {
    Cells seen = current();
    seen.file.directory.requireWritable();
    return seen;
  }

  final void mergeFrom(Sketch other) {
    mergeFrom(other.current());
  }

  /** Returns the cells that took the source in. */
  final Cells mergeFrom(Cells source) {
    Cells target;
    do {
      target = forChange().merge(source);
    } while (!landed(target));
    return target;
  }

  private Cells open() {
    if (closed) {
      throw new IllegalStateException(
          "this handle to " + cells.file + " was closed; ask the store for a new one");
    }
    return cells;
  }

  private Cells prepare(int flags) {
    Cells seen = forChange();
    seen.file.raise(flags);
    return seen;
  }

  private Cells catchUp(Cells seen) {
    Cells candidate = seen;
    while (!candidate.file.refresh()) {
      candidate = moveOnFrom(candidate);
    }
    return candidate;
  }

  private synchronized Cells moveOnFrom(Cells stale) {
    if (open() == stale) {
      attachment = attachments.successorOf(attachment);
      cells = attachment.cells;
    }
    return cells;
  }

  private synchronized Attachment attachment() {
    return attachment;
  }
}
