package io.sketchbook.internal.store;

import io.sketchbook.internal.file.Catalog;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.util.function.Function;

/**
 * One caller's hold on a sketch, which follows it when its file is replaced or unmapped. Every call
 * on a kernel goes through here, and so every kind gets the same protocol:
 *
 * <ul>
 *   <li>A call pins the mapping, so that nobody unmaps it meanwhile.
 *   <li>A query first checks that the file is still the sketch's.
 *   <li>An update checks that after its last CAS, and starts over if it went to a file that nobody
 *       will read.
 * </ul>
 *
 * <p>The callbacks take all that they need as arguments. A lambda for one thus captures nothing, so
 * it is a constant that the JIT inlines, and no garbage.
 */
@SuppressWarnings("try")
public final class Handle implements AutoCloseable {
  /** A query for one key that gives a number. It may be stopped at any point, and asked again. */
  public interface Query<A> {
    long on(Kernel kernel, A argument, long hash);
  }

  /** A query for one key that gives an object. */
  public interface Lookup<A, R> {
    R on(Kernel kernel, A argument, long hash);
  }

  /** An update for one key. Kinds that keep a key's bytes find them at the offset in the source. */
  public interface Update<A, S> {
    long on(Kernel kernel, A argument, long hash, long count, S source, long offset, long length);
  }

  /** A call on many keys, which returns a count. */
  public interface BulkCall<A, R> extends Update<A, R> {
    int on(Kernel kernel, A keys, R results);

    @Override
    default long on(
        Kernel kernel, A keys, long hash, long count, R results, long offset, long length) {
      // The pin of one key's update does not keep the mapping in every JVM.
      try (Pin pin = SketchFile.of(kernel).mapping.pin()) {
        return on(kernel, keys, results);
      }
    }
  }

  private final OpenSketches sketches;
  private volatile OpenSketch sketch;
  private volatile boolean closed;

  /** Takes over one count of a sketch's handles. */
  Handle(OpenSketches sketches, OpenSketch sketch) {
    this.sketches = sketches;
    this.sketch = sketch;
  }

  /**
   * Returns the sketch as it was last used. Without a pin, only what is on the heap may be read.
   */
  public OpenSketch last() {
    return sketch;
  }

  public <A> long query(Query<A> query, A argument, long hash) {
    while (true) {
      OpenSketch seen = open();
      try (Pin pin = seen.file.mapping.pinForQuery()) {
        if (seen.file.isCurrent()) {
          return query.on(seen.kernel, argument, hash);
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(seen);
    }
  }

  /** The twin of {@link #query}, since a generic result would box its number. */
  public <A, R> R lookUp(Lookup<A, R> lookup, A argument, long hash) {
    while (true) {
      OpenSketch seen = open();
      try (Pin pin = seen.file.mapping.pinForQuery()) {
        if (seen.file.isCurrent()) {
          return lookup.on(seen.kernel, argument, hash);
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(seen);
    }
  }

  /**
   * Repeats an update until it has gone to the file that the sketch has afterwards.
   *
   * @param keyForms the forms of the keys that it adds, as flags of the state word
   */
  public <A, S> long update(
      int keyForms,
      Update<A, S> update,
      A argument,
      long hash,
      long count,
      S source,
      long offset,
      long length) {
    while (true) {
      OpenSketch seen = open();
      SketchFile file = seen.file;
      try (Pin pin = file.mapping.pinForUpdate()) {
        if (file.beginUpdate(keyForms)) {
          long result = update.on(seen.kernel, argument, hash, count, source, offset, length);
          if (file.confirmUpdate()) {
            return result;
          }
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(seen);
    }
  }

  public <A, R> int updateAll(int keyForms, BulkCall<A, R> call, A keys, R results) {
    return (int) update(keyForms, call, keys, 0, 0, results, 0, 0);
  }

  public <A, R> int queryAll(BulkCall<A, R> call, A keys, R results) {
    OpenSketch present = pinPresent();
    try {
      return call.on(present.kernel, keys, results);
    } finally {
      present.file.mapping.unpin();
    }
  }

  /** Applies a function to the present sketch, which stays mapped until the function returns. */
  public <T> T read(Function<OpenSketch, T> function) {
    OpenSketch present = pinPresent();
    try {
      return function.apply(present);
    } finally {
      present.file.mapping.unpin();
    }
  }

  /** Takes in a sketch that the caller keeps mapped, and returns it. */
  public OpenSketch merge(OpenSketch source) {
    updateAll(
        0,
        (target, from, unused) -> {
          Merges.merge(target, from);
          return 0;
        },
        source.kernel,
        source);
    return source;
  }

  /** Returns once all updates are on the disk, in the file that the sketch has afterwards. */
  public void sync() {
    while (!read(present -> sync(present.file))) {
      // It was replaced meanwhile, and its successor needs the sync.
    }
  }

  /**
   * Gives the sketch a new file, unless it has got another since the caller saw this one. Says
   * whether it did.
   */
  public boolean replace(SketchFile file, IoConsumer<WordFile> filler) {
    String name = file.name();
    try {
      if (new Catalog(file.directory)
          .put(name, () -> file.directory.holds(name, file.identity), filler)) {
        sketches.dropIfStale(name);
        return true;
      }
    } catch (IOException e) {
      throw FileErrors.cannot("change", file.path, e);
    }
    sync(); // Throws if the file was removed unannounced, so that the caller does not try for ever.
    return false;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      sketches.release(sketch);
    }
  }

  /** Returns the present sketch with a pin, which the caller must end by {@code unpin}. */
  OpenSketch pinPresent() {
    OpenSketch seen = open();
    while (!seen.file.pinIfCurrent()) {
      moveOnFrom(seen);
      seen = open();
    }
    return seen;
  }

  private OpenSketch open() {
    if (closed) {
      throw new IllegalStateException(
          "this handle to " + sketch.file + " was closed; ask the store for a new one");
    }
    return sketch;
  }

  /** Leaves a file that is gone or no longer mapped. */
  private synchronized void moveOnFrom(OpenSketch stale) {
    if (open() == stale) {
      sketch = sketches.successorOf(stale);
    }
  }

  private static boolean sync(SketchFile file) {
    FileErrors.run("sync", file.location.path(), () -> file.writeBack.sync());
    return file.isLive();
  }
}
