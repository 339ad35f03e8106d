package io.sketchbook.spark;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.Utils;

/**
 * A temporary store. It lies among Spark's local files, so the cluster manager removes what a
 * killed executor leaves.
 */
final class ScratchStore implements AutoCloseable {
  final SketchStore store;
  private final Path directory;

  ScratchStore() {
    directory =
        Utils.createTempDir(Utils.getLocalDir(SparkEnv.get().conf()), "sketchbook").toPath();
    try {
      store = SketchStore.open(directory);
    } catch (RuntimeException e) {
      Utils.deleteRecursively(directory.toFile());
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
    return Files.createTempFile(directory, null, null);
  }

  @Override
  public void close() {
    try {
      store.close();
    } finally {
      Utils.deleteRecursively(directory.toFile());
    }
  }
}
