package io.sketchbook.spark;

import static io.sketchbook.spark.KeyColumn.requireParts;
import static java.util.Objects.requireNonNull;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.util.List;
import org.apache.spark.sql.Dataset;

/** Checks the arguments of a build from a dataset into a name of a store, plans it and runs it. */
record Builds(Dataset<?> dataset, SketchStore store, String name) {
  Builds {
    requireNonNull(dataset, "dataset");
    requireNonNull(store, "store");
    requireNonNull(name, "name");
  }

  /**
   * The executors must build in the shape of the filter that exists, or it could not take theirs.
   */
  BloomFilter bloom(List<String> columns, long expectedKeys, double fpp) {
    BloomSpec spec;
    try (Sketch present = store.find(name, Sketch.class).orElse(null);
        BloomFilter filter = present == null ? null : store.bloom(name, expectedKeys, fpp)) {
      spec = filter == null ? BloomSpec.of(expectedKeys, fpp) : filter.spec();
    }
    return ofKeys(columns, spec);
  }

  <S extends Sketch> S ofKeys(List<String> columns, SketchSpec<S> spec) {
    requireParts(columns, "columns");
    if (spec instanceof KeyedHyperLogLogSpec) {
      throw new IllegalArgumentException(
          spec + " needs a column of groups beside its keys; use SparkSketches.keyedHyperLogLog");
    }
    SketchBuild<S> build = new SketchBuild<>(store, name, requireNonNull(spec, "spec"));
    KeyColumn keys = KeyColumn.of(dataset, columns);
    return build.run(keys, plan(spec, keys.partitions()));
  }

  KeyedHyperLogLog ofPairs(
      List<String> groupColumns, List<String> keyColumns, KeyedHyperLogLogSpec spec) {
    requireParts(groupColumns, "groupColumns");
    requireParts(keyColumns, "keyColumns");
    SketchBuild<KeyedHyperLogLog> build =
        new SketchBuild<>(store, name, requireNonNull(spec, "spec"));
    PairColumns pairs = PairColumns.of(dataset, groupColumns, keyColumns);
    return build.run(pairs, plan(spec, pairs.rows().getNumPartitions()));
  }

  private BuildPlan plan(SketchSpec<?> spec, int partitions) {
    return BuildPlan.of(spec, partitions, BuildPlan.slots(dataset));
  }
}
