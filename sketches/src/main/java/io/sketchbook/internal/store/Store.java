package io.sketchbook.internal.store;

import io.sketchbook.internal.file.Catalog;
import io.sketchbook.internal.file.Daemons;
import io.sketchbook.internal.file.FileIdentity;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.file.TemporaryDirectory;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.IoFunction;
import io.sketchbook.offheap.IoRunnable;
import io.sketchbook.offheap.IoSupplier;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One process's use of a directory of sketches, of whatever kinds. */
public final class Store {
  public final StoreDirectory directory;
  public final Backups backups;
  private final Catalog catalog;
  private final OpenSketches sketches;
  private final @Nullable BackgroundSync backgroundSync;
  private IoRunnable afterClosing = () -> {};
  private boolean closed;

  /**
   * @param syncInterval the pause between background syncs; null for none
   */
  public Store(
      StoreDirectory directory,
      KernelFactory kernels,
      int maxMappings,
      @Nullable Duration syncInterval) {
    this.directory = directory;
    catalog = new Catalog(directory);
    sketches = new OpenSketches(directory, maxMappings, kernels);
    backups = new Backups(directory, sketches);
    backgroundSync =
        syncInterval == null || !directory.isWritable()
            ? null
            : new BackgroundSync(sketches, syncInterval);
  }

  /** Returns a store that never syncs, and removes its directory when it is closed or at exit. */
  public static Store temporary(KernelFactory kernels, int maxMappings) throws IOException {
    TemporaryDirectory home = new TemporaryDirectory();
    try {
      Store store =
          new Store(StoreDirectory.openWithoutSyncs(home.path()), kernels, maxMappings, null);
      Thread hook = Daemons.create(store::close, "sketchbook-temporary");
      store.afterClosing =
          () -> {
            Housekeeper.changeHooks(() -> Runtime.getRuntime().removeShutdownHook(hook));
            home.close();
          };
      Housekeeper.changeHooks(() -> Runtime.getRuntime().addShutdownHook(hook));
      return store;
    } catch (IOException | RuntimeException e) {
      home.close();
      throw e;
    }
  }

  /** Returns a new handle to the sketch of this name, or null if there is none. */
  public @Nullable Handle find(String name) {
    OpenSketch sketch = sketches.retain(name);
    return sketch == null ? null : new Handle(sketches, sketch);
  }

  /** Returns a new handle to the sketch of this name, which the filler makes if there is none. */
  public Handle openOrCreate(String name, IoConsumer<WordFile> filler) {
    Handle handle = find(name);
    while (handle == null) {
      if (!directory.isWritable()) {
        throw directory.missing(name);
      }
      run("create", name, () -> catalog.create(name, filler));
      handle = find(name);
    }
    return handle;
  }

  /** Applies a function to a sketch through a mapping of its own, which ends with the call. */
  public <T> T peek(String name, IoFunction<OpenSketch, T> function) {
    return call("read", name, () -> sketches.peek(name, function));
  }

  public List<String> names() {
    sketches.requireOpen();
    return FileErrors.call("list", directory.root(), directory::names);
  }

  public void merge(String target, Store from, List<String> sources) {
    run(
        "merge into",
        target,
        new StoreMerge(directory, sketches, target, from.sketches, sources)::run);
  }

  public boolean delete(String name) {
    return call(
        "delete",
        name,
        () -> {
          Optional<FileIdentity> deleted = catalog.delete(name);
          sketches.dropIfStale(name);
          deleted.ifPresent(sketches::dropLease);
          return deleted.isPresent();
        });
  }

  public void replace(String name, String stagedName) {
    run(
        "replace",
        name,
        () -> {
          catalog.replace(name, stagedName);
          sketches.dropIfStale(name);
          sketches.dropIfStale(stagedName);
        });
  }

  public void sync() {
    sketches.requireOpen();
    sketches.syncAll().throwFirst();
  }

  public synchronized void close() {
    if (!closed) {
      closed = true;
      if (backgroundSync != null) {
        backgroundSync.close();
      }
      try {
        directory.background.finish(); // So that a sketch at rest is one file.
        sketches.close();
      } finally {
        FileErrors.run(
            "close",
            directory.root(),
            () -> {
              directory.close();
              afterClosing.run();
            });
      }
    }
  }

  /** Does some work on a sketch while the store is open. An error names the verb and the file. */
  public void run(String verb, String name, IoRunnable work) {
    sketches.requireOpen();
    FileErrors.run(verb, directory.pathOf(name), work);
  }

  /** Does what {@link #run} does, for work that has a result. */
  public <T> T call(String verb, String name, IoSupplier<T> work) {
    sketches.requireOpen();
    return FileErrors.call(verb, directory.pathOf(name), work);
  }
}
