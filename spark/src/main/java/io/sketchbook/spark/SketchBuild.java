package io.sketchbook.spark;

import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingSpec;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import scala.Tuple2;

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
    if (spec instanceof SlidingSpec) {
      throw new IllegalArgumentException(
          spec
              + " counts keys by when they are added, so it cannot be built in parts; filter the"
              + " rows by their time, and build with the spec's plain()");
    }
    if (!spec.isMergeable()) {
      throw new IllegalArgumentException(
          spec
              + " cannot be merged, so it cannot be built in parts; use a fingerprint-set,"
              + " bloom, counting-bloom, hll, keyed-hll, top-k, or a count-min that is not conservative");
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
    return run(plan, shuffles -> fetch(pieces(keys, plan, shuffles)));
  }

  /** Builds a keyed HyperLogLog. */
  S run(PairColumns pairs, BuildPlan plan) {
    SketchSpec<S> spec = this.spec;
    PairColumns.Types types = pairs.types();
    Step<Row> step =
        (rows, scratch, name) ->
            types.addAll(
                rows, (KeyedHyperLogLog) scratch.store.openOrCreate(name, spec), KEYS_PER_BATCH);
    return run(
        plan, shuffles -> fetch(mergeTree(pairs.rows().coalesce(plan.builders()), step, shuffles)));
  }

  private S run(BuildPlan plan, BuildJobs.Work work) {
    if (plan.builders() > 0) {
      BuildJobs.run("'" + name + "'", ifFull(), work);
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
    if (spec instanceof FingerprintSetSpec) {
      return "the keys would take "
          + spec
          + " past its maximum size; the store is as it was: build with a larger"
          + " maximum. If the name exists, first give it that one with setMaxSize";
    }
    if (spec instanceof KeyedHyperLogLogSpec) {
      return "the groups would pass the largest size of a keyed-hll; divide them among several";
    }
    long capacity = spec instanceof FilterSpec<?> filter ? filter.capacity() : 0;
    return "the keys would overfill a filter sized for "
        + capacity
        + " keys; the store is as it was: build with a larger capacity. If the name exists, build"
        + " under another from all the keys, old and new, and replace it; keys that are left out"
        + " are forgotten";
  }

  /** Returns the frames of the last partials, in partitions that fit the driver's heap. */
  JavaRDD<byte[]> pieces(KeyColumn keys, BuildPlan plan, Shuffles shuffles) {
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
    // Only once the partials of a sketch that grows are built is it known how large they are.
    boolean grows = spec instanceof FingerprintSetSpec || spec instanceof KeyedHyperLogLogSpec;
    boolean goesInPieces = isLast && !grows;
    int destinations =
        goesInPieces
            ? piecesFor(partials * spec.sizeInBytes())
            : isLast ? partials : (partials - 1) / PARTIALS_PER_MERGE + 1;
    JavaRDD<byte[]> frames =
        shuffles.send(
            input.mapPartitionsToPair(
                partition -> {
                  ScratchStore scratch = ScratchStore.ofTask();
                  step.make(partition, scratch, name);
                  int task = TaskContext.getPartitionId();
                  return SnapshotFrames.split(
                      scratch, name, task, frame -> (goesInPieces ? frame : task) % destinations);
                }),
            destinations);
    if (!isLast) {
      return mergeTree(frames, SnapshotFrames::merge, shuffles);
    }
    return goesInPieces ? frames : cutIntoPieces(frames, shuffles);
  }

  /** Measures frames, and sends them on to as many partitions as their size calls for. */
  private static JavaRDD<byte[]> cutIntoPieces(JavaRDD<byte[]> frames, Shuffles shuffles) {
    int pieces = piecesFor(frames.aggregate(0L, (sum, frame) -> sum + frame.length, Long::sum));
    return pieces == 1
        ? frames
        : shuffles.send(
            frames.mapToPair(frame -> new Tuple2<>(SnapshotFrames.indexOf(frame) % pieces, frame)),
            pieces);
  }

  private static int piecesFor(long bytes) {
    return Math.toIntExact(bytes / PIECE_BYTES + 1);
  }
}
