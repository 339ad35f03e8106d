package io.sketchbook;

import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/**
 * A handle to one sketch in a store. Any number of threads may share it.
 *
 * <p>If the sketch is replaced, the handle moves to the new one. If it is deleted, calls throw
 * {@link NoSuchSketchException}. After {@link #close}, they throw {@link IllegalStateException}. In
 * a read-only store, every update throws {@link UnsupportedOperationException}.
 */
public abstract class Sketch implements AutoCloseable {
  final Handle handle;

  Sketch(Handle handle) {
    this.handle = handle;
  }

  /** {@return the name of the sketch in its store} */
  public final String name() {
    return handle.last().file.name();
  }

  /**
   * {@return a number that tells this sketch from any other that has had its name} It stays the
   * same when the sketch is replaced or restored, and is new when the name is deleted and created
   * again. A staged sketch takes the id of the one that it replaces. A sketch begun in file format
   * 1 has the id 0.
   */
  public final long id() {
    return read(kernel -> SketchFile.of(kernel).sketchId());
  }

  /**
   * {@return the sketch's present parameters} They change if the sketch is replaced, or if a
   * filter's limits are set.
   */
  public abstract SketchSpec<?> spec();

  /**
   * {@return an empty batch of keys that this sketch accepts} A batch made by a top-K also works
   * with every other kind.
   *
   * @param capacity the most keys that the batch can hold
   * @throws IllegalArgumentException if the capacity is not from 1 to {@link KeyBatch#MAX_CAPACITY}
   */
  public final KeyBatch newBatch(int capacity) {
    return spec().newBatch(capacity);
  }

  /**
   * {@return the present length of the sketch's file, in bytes} For a fingerprint set in
   * mid-rebuild, that is the file into which it is moving.
   */
  public final long sizeInBytes() {
    return read(Kernel::byteSize);
  }

  /**
   * {@return how full and how accurate the sketch is} This reads a sample of fixed size and writes
   * nothing, so a gauge can call it every second.
   *
   * @throws NoSuchSketchException if the sketch was deleted
   * @throws IllegalStateException if this handle or its store is closed
   */
  public final Health health() {
    return read(Kernel::health);
  }

  /**
   * {@return the forms in which any process has added keys} They reveal a writer that adds numbers
   * while a reader asks for strings.
   */
  public final Set<KeyForm> keyForms() {
    return forms(flag -> flag);
  }

  /**
   * {@return true if adds that returned may be missing from this sketch, or from one merged into
   * it} Either the disk failed to write them, or the machine went down between an add and the next
   * clean close. The warning stays until {@link SketchStore#dismissLostAdds}.
   */
  public final boolean mayHaveLostAdds() {
    return read(kernel -> kernel.host.mayHaveLostAdds());
  }

  /**
   * Waits until every add that has returned, in any process, is on the disk, and so survives a
   * power loss. This works on a read-only handle too. An add needs no sync to be seen by other
   * processes, or to survive a kill.
   *
   * @throws java.io.UncheckedIOException if the disk has failed to write any add since this store
   *     opened the sketch, whichever process met the failure first
   * @throws NoSuchSketchException if the sketch was deleted
   * @throws IllegalStateException if this handle or its store is closed
   */
  public final void sync() {
    handle.sync();
  }

  /**
   * Closes this handle, and no other. If the handle has been used to update the sketch, this syncs
   * the file, which costs an fsync; otherwise it does not touch the disk. Closing twice is
   * harmless, and closing the store closes all its handles.
   *
   * @throws java.io.UncheckedIOException if the sync fails; the handle is closed even so
   * @throws NoSuchSketchException if there are updates to sync, but the file was removed or moved
   *     without the store's knowledge
   */
  @Override
  public final void close() {
    handle.close();
  }

  /** {@return the sketch's kind and file, for a log} */
  @Override
  public final String toString() {
    SketchFile file = handle.last().file;
    return file.layout.kind().label() + " " + file;
  }

  /** Applies a function to the present kernel, which stays mapped until the function returns. */
  final <T> T read(Function<Kernel, T> function) {
    return handle.read(function);
  }

  /** Returns the forms for which the state word has the flag that a function gives. */
  final Set<KeyForm> forms(IntUnaryOperator flagOf) {
    long state = read(kernel -> kernel.host.state());
    return KeyForm.withFlags(flag -> StateWord.has(state, flagOf.applyAsInt(flag)));
  }

  final void mergeFrom(Sketch other) {
    other.handle.read(handle::merge);
  }
}
