package io.sketchbook.internal.store;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.file.Failures;
import io.sketchbook.internal.file.FileIdentity;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.SparseCopies;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.file.WriterLeases;
import io.sketchbook.internal.file.WriterMark;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.IoFunction;
import io.sketchbook.offheap.IoRunnable;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps the sketches of a store for its handles, and lets go of each when it is closed, evicted,
 * deleted or replaced. Asking for a mapped one again costs a lookup. A handle whose mapping is gone
 * asks for its {@linkplain #successorOf successor}.
 */
@SuppressWarnings("try")
public final class OpenSketches implements SketchFile.Owner {

  private final StoreDirectory directory;
  private final KernelFactory kernels;
  private final MappingCache cache;
  private final WriterLeases leases;
  private volatile boolean closed;

  OpenSketches(StoreDirectory directory, int limit, KernelFactory kernels) {
    this.directory = directory;
    this.kernels = kernels;
    cache = new MappingCache(limit);
    leases = new WriterLeases(directory);
  }

  /** Returns the present sketch of this name, counted for one more handle, or null. */
  @Nullable OpenSketch retain(String name) {
    while (true) {
      requireOpen();
      OpenSketch sketch = cache.get(name);
      if (sketch == null) {
        sketch = map(name);
        if (sketch == null) {
          return null;
        }
      }
      if (!sketch.isCurrent()) {
        discard(sketch);
      } else if (!sketch.file.name().equals(name)) {
        cache.followMove(sketch);
      } else if (sketch.retain()) {
        return sketch;
      } else {
        cache.remove(sketch); // The thread that closed its last handle does the rest.
      }
    }
  }

  /**
   * Counts one handle less. If it is a writer, makes its adds durable; else leaves the disk alone.
   */
  void release(OpenSketch sketch, boolean isWriter) {
    SketchFile file = sketch.file;
    boolean last = sketch.release();
    try (Pin pin = file.mapping.pin()) {
      if (last) {
        cache.remove(sketch);
        file.retire();
      }
      if (isWriter && !sketch.removeWriter(() -> leases.close(file, true))) {
        file.writeBack.sync();
      }
    } catch (UnmappedException evicted) {
      if (isWriter) {
        leases.close(file, false);
      }
    } catch (IOException e) {
      throw FileErrors.cannot("sync", file.location.path(), e);
    } finally {
      if (last) {
        Housekeeper.unmapNow(List.of(file.mapping));
      }
    }
  }

  /** Reads a sketch through a mapping of its own, which takes no lease and no place in here. */
  <T> T peek(String name, IoFunction<OpenSketch, T> reader) throws IOException {
    return peek(name, false, reader);
  }

  <T> T peek(String name, boolean writable, IoFunction<OpenSketch, T> reader) throws IOException {
    while (true) {
      requireOpen();
      OpenSketch sketch =
          OpenSketch.open(directory, name, writable, MappedFile.Use.CONFINED, kernels);
      if (sketch == null) {
        throw directory.missing(name);
      }
      try {
        return reader.apply(sketch);
      } catch (UnmappedException moved) {
        if (sketch.file.isStillFound()) {
          throw moved; // It is about another sketch.
        }
      } finally {
        sketch.file.mapping.unmap();
      }
    }
  }

  /** Works on a file that has yet to get its name. */
  void withDraft(String name, WordFile draft, IoConsumer<OpenSketch> work) throws IOException {
    MappedFile mapping = new MappedFile(MappedFile.Use.CONFINED);
    try {
      SketchFile file = SketchFile.map(directory, name, draft, true, mapping);
      work.accept(new OpenSketch(file, MappedFile.Use.CONFINED, kernels));
    } finally {
      mapping.unmap();
    }
  }

  /** Finds what a handle goes on with, once its file is gone or no longer mapped. */
  OpenSketch successorOf(OpenSketch old) {
    boolean mustUnmap = retire(old);
    try {
      return findSuccessor(old.file);
    } finally {
      // Only now, since mapping the successor would have to wait for the unmapping.
      Housekeeper.unmapLater(mustUnmap ? List.of(old.file.mapping) : List.of());
    }
  }

  private OpenSketch findSuccessor(SketchFile file) {
    try {
      String name = file.location.nameOfSuccessor();
      while (name != null) {
        OpenSketch successor = retain(name);
        if (successor != null && successor.file.continues(file)) {
          successor.file.writeBack.takeOverFrom(file);
          return successor;
        } else if (successor != null) {
          release(successor, false);
        }
        String moved = directory.nameOf(file.identity); // It may have moved while unmapped.
        if (moved == null && file.layout.hasSuccessors()) {
          moved = directory.nameOfHeir(file.identity, name);
        }
        name = name.equals(moved) ? null : moved;
      }
    } catch (IOException e) {
      throw FileErrors.cannot("find", file.location.path(), e);
    }
    requireOpen();
    file.location.rememberDeletion();
    throw new NoSuchSketchException(
        "the sketch " + file + " was deleted; ask the store for it again to get a new one");
  }

  /** Unmaps a name's file if it has left the store, so that its disk space is back on return. */
  void dropIfStale(String name) throws IOException {
    OpenSketch sketch = cache.get(name);
    if (sketch != null) {
      if (sketch.hasLeftStore(false) && retire(sketch)) {
        Housekeeper.unmapNow(List.of(sketch.file.mapping));
      } else {
        cache.followMove(sketch);
      }
    }
  }

  /** Forgets a deleted file that is no longer mapped, so that nobody searches the store for it. */
  void dropLease(FileIdentity deleted) {
    leases.drop(deleted);
  }

  /** Lets go of what other processes have deleted or replaced, and of leases that are long idle. */
  void tidy(Failures failures) {
    List<MappedFile> gone = new ArrayList<>();
    try {
      for (OpenSketch sketch : cache.all()) {
        if (isGone(sketch) && retire(sketch)) {
          gone.add(sketch.file.mapping);
        }
      }
    } finally {
      Housekeeper.unmapNow(gone);
    }
    leases.endIdle(failures);
  }

  int mappings() {
    return cache.mappings();
  }

  boolean isIdle() {
    return cache.mappings() == 0 && leases.isEmpty();
  }

  /** Gives up this many mappings. Their files stay open for writing, and nothing is synced. */
  void evict(int mappings, SketchFile spared) {
    List<MappedFile> evicted = new ArrayList<>();
    for (OpenSketch victim : cache.takeVictims(mappings, spared)) {
      victim.file.retire();
      leases.park(victim.file);
      evicted.add(victim.file.mapping);
    }
    Housekeeper.unmapNow(evicted);
  }

  @Override
  public void markWriter(SketchFile file, boolean mayHaveUpdated) throws IOException {
    requireOpen();
    leases.hold(file, mayHaveUpdated);
    if (closed) {
      leases.drop(file.identity); // Closing may have passed it by.
      requireOpen();
    }
    Housekeeper.watch(this);
  }

  @Override
  public void mappedMore(SketchFile file) {
    cache.recount(file);
    makeRoom(file);
  }

  @Override
  public void resumeRebuild(String name) {
    OpenSketch sketch = retain(name);
    if (sketch != null) {
      try (Pin pin = sketch.file.mapping.pin()) {
        sketch.kernel.resumeRebuild();
      } finally {
        release(sketch, false);
      }
    }
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "the store " + directory.root() + " was closed; open it again to use it");
    }
  }

  Failures syncAll() {
    Failures failures = new Failures();
    // Files that have no lease may have the adds of others. They come first, since one that gets
    // its lease during the round over the leases may be missed there.
    for (OpenSketch sketch : cache.all()) {
      if (sketch.kernel.takesUpdates() && !leases.covers(sketch.file)) {
        failures.collect(
            sketch.file.identity,
            () -> syncIfMapped(sketch.file, () -> sketch.file.writeBack.sync()));
      }
    }
    leases.syncAll(failures);
    return failures;
  }

  /** Syncs every written file and clears its mark. An add that comes later marks it again. */
  void endLeases(Failures failures) {
    leases.endAll(failures);
  }

  void close() {
    closed = true;
    List<OpenSketch> all = cache.all();
    Failures failures = new Failures();
    try {
      all.forEach(sketch -> sketch.file.demandCheck());
      List<OpenSketch> unwritten =
          all.stream().filter(sketch -> sketch.isWritten() && !leases.covers(sketch.file)).toList();
      leases.endAll(failures);
      unwritten.forEach(
          sketch ->
              failures.collect(sketch.file.identity, () -> clearDeadWritersMark(sketch.file)));
    } finally {
      all = all.stream().filter(cache::remove).toList();
      all.forEach(sketch -> sketch.file.retire());
      Housekeeper.unmapNow(all.stream().map(sketch -> sketch.file.mapping).toList());
      Housekeeper.forget(this);
    }
    failures.throwFirst();
  }

  /** Maps a sketch. The result is retired if another thread, or closing, came first. */
  private @Nullable OpenSketch map(String name) {
    boolean writable = directory.isWritable();
    OpenSketch sketch = OpenSketch.open(directory, name, writable, cache.useFor(writable), kernels);
    if (sketch == null) {
      return null;
    }
    SketchFile file = sketch.file;
    boolean admitted = false;
    try {
      if (sketch.isWritten()) {
        FileErrors.run("open", file.path, () -> SparseCopies.fillHoles(file));
      }
      file.belongTo(this);
      leases.brief(file);
      admitted = cache.add(name, sketch) && !closed;
    } finally {
      if (!admitted) {
        cache.remove(sketch);
        file.retire();
        Housekeeper.unmapNow(List.of(file.mapping));
      }
      Housekeeper.watch(this);
    }
    makeRoom(file);
    return sketch;
  }

  private void makeRoom(SketchFile spared) {
    int excess = cache.excess();
    if (excess > 0) {
      evict(excess, spared);
    }
    Housekeeper.keepJvmWithinLimit(spared);
  }

  /** Lets go of a file that is no longer current. Freeing a large one is too slow for a query. */
  private void discard(OpenSketch sketch) {
    if (retire(sketch)) {
      Housekeeper.unmapLater(List.of(sketch.file.mapping));
    }
  }

  /** Retires a file that has left the store, and says whether the caller must have it unmapped. */
  private boolean retire(OpenSketch sketch) {
    if (!cache.remove(sketch)) {
      return false;
    }
    sketch.file.retire();
    if (sketch.file.layout.hasSuccessors()) {
      leases.park(sketch.file); // Its adds may live on in its heir.
    } else {
      leases.drop(sketch.file.identity);
    }
    return true;
  }

  private static boolean isGone(OpenSketch sketch) {
    try {
      return sketch.hasLeftStore(true);
    } catch (IOException | InternalError unreadableOrCutShort) {
      return false; // The next call on the sketch meets the same failure, and has a caller to tell.
    }
  }

  /** The mark that a killed writer left would look like a power loss after the next reboot. */
  private static void clearDeadWritersMark(SketchFile file) {
    syncIfMapped(
        file,
        () -> {
          long mark = file.words.getVolatile(Header.WRITER_MARK_OFFSET);
          if (mark != WriterMark.NONE && CheckedWord.isIntact(mark)) {
            WriterMark.clearUnlessInUse(file);
          }
        });
  }

  private static void syncIfMapped(SketchFile file, IoRunnable sync) {
    try (Pin pin = file.mapping.pin()) {
      FileErrors.run("sync", file.location.path(), sync);
    } catch (UnmappedException expected) {
      // It is no longer open through this store.
    }
  }
}
