package io.sketchbook.spark;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * A temporary store, and room for the snapshots that go into it or come out of it. Its clock stands
 * still, so that no key ages during a build, however long that takes and whatever the hosts' clocks
 * say.
 */
final class ScratchStore implements AutoCloseable {
  final SketchStore store;

  private final ScratchPlaces places;
  private final ScratchDirectory directory;
  private final List<Path> files = new ArrayList<>();

  ScratchStore() {
    this(ScratchPlaces.ofThisJvm());
  }

  ScratchStore(ScratchPlaces places) {
    this.places = places;
    try {
      directory = new ScratchDirectory(places.forStore());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot create a temporary store: " + e.getMessage(), e);
    }
    try {
      store =
          SketchStore.builder(directory.path()).clock(InstantSource.fixed(Instant.EPOCH)).open();
    } catch (RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /** Returns a store that lasts until the running task ends, however it ends. */
  static ScratchStore ofTask() {
    ScratchStore scratch = new ScratchStore();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> scratch.close());
    return scratch;
  }

  /** Creates a sketch, and adds these keys to it. */
  void build(String name, SketchSpec<?> spec, Iterator<KeyBatch> batches) {
    Sketch sketch = store.openOrCreate(name, spec);
    if (sketch instanceof KeySetSketch set) {
      batches.forEachRemaining(set::addAll);
    } else {
      batches.forEachRemaining(((FrequencySketch) sketch)::addAll);
    }
  }

  /** Creates an empty file for a snapshot, which is removed with the store. */
  Path newFile() throws IOException {
    Path file = Files.createTempFile(places.forFiles(), "sketchbook-snapshot-", null);
    files.add(file);
    return file;
  }

  @Override
  public void close() {
    try (directory) {
      files.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
      store.close();
    }
  }
}
