package io.sketchbook;

import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.WriterMark;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;

/**
 * A handle to one sketch in a store. Any number of threads may share it.
 *
 * <p>If the sketch is replaced, the handle moves to the new one. If it is deleted, calls throw
 * {@link NoSuchSketchException}. After {@link #close}, they throw {@link IllegalStateException}.
 */
public abstract class Sketch implements AutoCloseable {
  final Handle handle;

  Sketch(Handle handle) {
    this.handle = handle;
  }

  /** Returns the name of the sketch in its store. */
  public final String name() {
    return handle.last().file.name();
  }

  /**
   * Returns a number that tells this sketch from any other that has had its name. It stays the same
   * when the sketch is replaced or restored, and is new when the name is deleted and created again.
   * A staged sketch takes the id of the one that it replaces. A sketch begun in format 1 has id 0.
   */
  public final long id() {
    return read(kernel -> SketchFile.of(kernel).sketchId());
  }

  /** Returns the parameters of the sketch, which a replacement may change. */
  public abstract SketchSpec<?> spec();

  /**
   * Returns an empty batch for up to this many keys. A batch made by a top-K also works with every
   * other kind.
   */
  public final KeyBatch newBatch(int capacity) {
    return spec().newBatch(capacity);
  }

  /** Returns the length of the file. */
  public final long sizeInBytes() {
    return read(Kernel::byteSize);
  }

  /**
   * Returns how full and how accurate the sketch is. It reads a sample of fixed size and writes
   * nothing, so a gauge can ask every second.
   */
  public final Health health() {
    return read(kernel -> kernel.health(WriterMark.mayHaveLostAdds(SketchFile.of(kernel))));
  }

  /** Returns the forms in which keys have been added, by any process. */
  public final Set<KeyForm> keyForms() {
    long state = read(kernel -> kernel.host.state());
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
    return read(kernel -> WriterMark.mayHaveLostAdds(SketchFile.of(kernel)));
  }

  /**
   * Returns once every add that has returned, in any process, is on the disk. A read-only handle
   * does that too.
   *
   * @throws java.io.UncheckedIOException if the disk has failed to take any since this store opened
   *     the sketch, whichever process met the failure first
   */
  public final void sync() {
    handle.sync();
  }

  /**
   * Ends this handle only. If it has updated the sketch, it first syncs; if not, it does not touch
   * the disk. Closing the store does so for all of its handles.
   */
  @Override
  public final void close() {
    handle.close();
  }

  @Override
  public final String toString() {
    SketchFile file = handle.last().file;
    return file.layout.kind().label() + " " + file;
  }

  /** Applies a function to the present kernel, which stays mapped until the function returns. */
  final <T> T read(Function<Kernel, T> function) {
    return handle.read(function);
  }

  final void mergeFrom(Sketch other) {
    other.handle.read(handle::merge);
  }
}
