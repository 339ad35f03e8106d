package io.sketchbook.internal.store;

import static java.util.Objects.requireNonNull;

import io.sketchbook.internal.file.Catalog;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  /** The same, or null once closed: one load tells a call for one key all it needs. */
  private volatile @Nullable OpenSketch open;

  /** The same from this handle's first update on, and until then null. */
  private volatile @Nullable OpenSketch updated;

  /** Takes over one count of a sketch's handles. */
  Handle(OpenSketches sketches, OpenSketch sketch) {
    this.sketches = sketches;
    this.sketch = sketch;
    open = sketch;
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
      OpenSketch seen = updated;
      if (seen == null) {
        seen = becomeWriter();
      }
      SketchFile file = seen.file;
      try (Pin pin = file.mapping.pinForUpdate()) {
        if (file.beginUpdate(keyForms)) {
          long result = update.on(seen.kernel, argument, hash, count, source, offset, length);
          if (file.confirmUpdate() || standsInHeir(seen, keyForms)) {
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
    while (true) {
      OpenSketch present = pinPresent();
      try {
        return call.on(present.kernel, keys, results);
      } catch (UnmappedException moved) {
        moveOnFrom(present);
      } finally {
        present.file.mapping.unpin();
      }
    }
  }

  /** Applies a function to the present kernel, which stays mapped until the function returns. */
  public <T> T read(Function<Kernel, T> function) {
    AtomicReference<T> result = new AtomicReference<>();
    queryAll(
        (present, work, out) -> {
          out.set(work.apply(present));
          return 0;
        },
        function,
        result);
    return requireNonNull(result.get());
  }

  /** Takes in a kernel that the caller keeps mapped, and returns it. */
  public Kernel merge(Kernel source) {
    AtomicBoolean sourceMoved = new AtomicBoolean();
    change(
        target -> {
          try {
            Merges.merge(target, source);
          } catch (UnmappedException e) {
            sourceMoved.set(!source.host.isLive());
            if (!sourceMoved.get()) {
              throw e;
            }
          }
        });
    if (sourceMoved.get()) {
      throw new UnmappedException(); // For the source's own handle to move on.
    }
    return source;
  }

  /** Makes an update that adds no key of its own, and is rare enough to allocate. */
  public void change(Consumer<Kernel> change) {
    updateAll(
        0,
        (present, action, unused) -> {
          action.accept(present);
          present.host.requireLive(); // What it did to the header reaches no heir.
          return 0;
        },
        change,
        change);
  }

  /** Returns once all updates are on the disk, in the file that the sketch has afterwards. */
  public void sync() {
    while (!read(present -> sync(SketchFile.of(present)))) {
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
    if (open != null) {
      boolean isWriter = updated != null;
      open = null;
      updated = null;
      sketches.release(sketch, isWriter);
    }
  }

  /**
   * Says whether an update that went to a file which has left the store counts even so, because the
   * sketch was rebuilt from that file. To repeat it would deny a winner its win.
   */
  private boolean standsInHeir(OpenSketch stale, int keyForms) {
    if (!stale.file.layout.hasSuccessors()) {
      return false;
    }
    moveOnFrom(stale);
    if (!open().file.isHeirOf(stale.file)) {
      return false;
    }
    updateAll(keyForms, (heir, none, unused) -> 0, this, this); // The heir needs our writer's mark.
    return true;
  }

  /** Returns the present sketch with a pin of its mapping, which the caller must end. */
  private OpenSketch pinPresent() {
    OpenSketch seen = open();
    while (!seen.file.pinIfCurrent()) {
      moveOnFrom(seen);
      seen = open();
    }
    return seen;
  }

  private OpenSketch open() {
    OpenSketch present = open;
    if (present == null) {
      throw closed();
    }
    return present;
  }

  /** From here on, closing this handle makes the sketch durable. */
  private synchronized OpenSketch becomeWriter() {
    OpenSketch present = open();
    if (updated == null) {
      sketch.file.directory.requireWritable();
      sketch.addWriter();
      updated = present;
    }
    return present;
  }

  private IllegalStateException closed() {
    return new IllegalStateException(
        "this handle to " + sketch.file + " was closed; ask the store for a new one");
  }

  /** Leaves a file that is gone or no longer mapped. */
  private synchronized void moveOnFrom(OpenSketch stale) {
    if (open() == stale) {
      sketch = sketches.successorOf(sketch);
      open = sketch;
      if (updated != null) {
        sketch.addWriter();
        updated = sketch;
      }
    }
  }

  private static boolean sync(SketchFile file) {
    FileErrors.run("sync", file.location.path(), () -> file.writeBack.sync());
    return file.isLive();
  }
}
