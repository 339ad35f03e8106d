package io.sketchbook.spark;

import io.sketchbook.FilterSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;

/**
 * Builds one sketch: tasks build partial sketches, a tree of tasks merges them, and the driver
 * fetches the last one or two in pieces.
 *
 * <p>Every task works in a store of its own, and its result leaves it only as shuffle output. Spark
 * uses the output of one attempt, so a task that is retried or speculated counts nothing twice.
 */
final class SketchBuild<S extends Sketch> {
  private static final int KEYS_PER_BATCH = 1024;
  private static final int PARTIALS_PER_MERGE = 4;
  private static final int PARTIALS_FOR_DRIVER = 2;
  private static final long PIECE_BYTES = 16 << 20;
  private static final int FETCH_ATTEMPTS = 3;

  /** Makes a task's partial sketch from its input. */
  private interface Step<T> extends Serializable {
    void make(Iterator<T> input, ScratchStore scratch, String name) throws IOException;
  }

  private final SketchStore store;
  private final String name;
  private final SketchSpec<S> spec;

  /** Checks the spec, the store and the name now, so that none of them fails after all the work. */
  SketchBuild(SketchStore store, String name, SketchSpec<S> spec) {
    if (!spec.isMergeable()) {
      throw new IllegalArgumentException(
          spec
              + " cannot be merged, so it cannot be built in parts; use a bloom, counting-bloom,"
              + " hll, top-k, or a count-min that is not conservative");
    }
    if (store.isReadOnly()) {
      throw new IllegalArgumentException(
          "the store " + store.directory() + " is open for reading only; use SketchStore.open");
    }
    try (Sketch present = store.find(name, Sketch.class).orElse(null)) {
      if (present != null) {
        store.openOrCreate(name, spec).close();
      }
    }
    this.store = store;
    this.name = name;
    this.spec = spec;
  }

  S run(KeyColumn keys, BuildPlan plan) {
    if (plan.builders() > 0) {
      BuildJobs.run("'" + name + "'", ifFull(), shuffles -> fetch(pieces(keys, plan, shuffles)));
    }
    return store.openOrCreate(name, spec);
  }

  /** Fetches frames a partition at a time, and merges their sketches into the store. */
  void fetch(JavaRDD<byte[]> pieces) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (ScratchStore scratch = new ScratchStore()) {
        try {
          SnapshotFrames.merge(pieces.toLocalIterator(), scratch, name);
        } catch (SketchFormatException e) {
          // A sender that was lost between two pieces ran again, and its bytes may have differed.
          if (attempt < FETCH_ATTEMPTS) {
            continue;
          }
          throw e;
        }
        store.merge(name, scratch.store, List.of(name));
        return;
      }
    }
  }

  private String ifFull() {
    long capacity = spec instanceof FilterSpec<?> filter ? filter.capacity() : 0;
    return "the keys would overfill a filter sized for "
        + capacity
        + " keys; the store is as it was: build with a larger capacity. If the name exists, build"
        + " under another from all the keys, old and new, and replace it; keys that are left out"
        + " are forgotten";
  }

  private JavaRDD<byte[]> pieces(KeyColumn keys, BuildPlan plan, Shuffles shuffles) {
    SketchSpec<S> spec = this.spec;
    int builders = plan.builders();
    JavaRDD<KeyBatch> batches =
        plan.shufflesHashes()
            ? shuffles.sendHashes(keys, spec, () -> hash -> Math.floorMod(hash, builders), builders)
            : keys.batches(spec, KEYS_PER_BATCH).coalesce(builders);
    return mergeTree(batches, (input, scratch, name) -> scratch.build(name, spec, input), shuffles);
  }

  /** Adds a level of tasks that make partials, and the levels that merge those for the driver. */
  private <T> JavaRDD<byte[]> mergeTree(JavaRDD<T> input, Step<T> step, Shuffles shuffles) {
    String name = this.name;
    int partials = input.getNumPartitions();
    boolean isLast = partials <= PARTIALS_FOR_DRIVER;
    int destinations =
        isLast
            ? Math.toIntExact(partials * spec.sizeInBytes() / PIECE_BYTES + 1)
            : (partials - 1) / PARTIALS_PER_MERGE + 1;
    JavaRDD<byte[]> frames =
        shuffles.send(
            input.mapPartitionsToPair(
                partition -> {
                  ScratchStore scratch = ScratchStore.ofTask();
                  step.make(partition, scratch, name);
                  int task = TaskContext.getPartitionId();
                  return SnapshotFrames.split(
                      scratch, name, task, frame -> (isLast ? frame : task) % destinations);
                }),
            destinations);
    return isLast ? frames : mergeTree(frames, SnapshotFrames::merge, shuffles);
  }
}
