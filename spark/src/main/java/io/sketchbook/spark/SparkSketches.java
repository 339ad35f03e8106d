package io.sketchbook.spark;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRingSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Builds sketches from a column of a dataset, and asks sketches about one.
 *
 * <p>A value of any integer type is the key that its {@code long} is in the Java API, a string is
 * its UTF-8, and a binary value is its bytes. Other types are refused.
 */
public final class SparkSketches {
  private SparkSketches() {}

  /**
   * Builds a Bloom filter of a column on the executors, merges it into the driver's store, and
   * returns it. This is {@link #build} with {@link BloomSpec#of}.
   *
   * @throws IllegalArgumentException before any job, if the column's values cannot be keys, or the
   *     name holds another spec
   * @throws SketchFullException if the keys would overfill the filter
   */
  public static BloomFilter bloom(
      Dataset<?> dataset,
      String column,
      SketchStore store,
      String name,
      long expectedKeys,
      double fpp) {
    return build(dataset, column, store, name, BloomSpec.of(expectedKeys, fpp));
  }

  /**
   * Builds a sketch of a column on the executors, merges it into the driver's store, and returns
   * it. The name is created if it is free, and otherwise keeps what it holds. Nulls are skipped. A
   * job that fails changes nothing.
   *
   * @throws IllegalArgumentException before any job, if the column's values cannot be keys, the
   *     spec is not {@linkplain SketchSpec#isMergeable mergeable}, or the name holds another spec
   * @throws SketchFullException if the keys would overfill a filter
   */
  public static <S extends Sketch> S build(
      Dataset<?> dataset, String column, SketchStore store, String name, SketchSpec<S> spec) {
    SketchBuild<S> build = new SketchBuild<>(store, name, spec);
    KeyColumn keys = KeyColumn.of(dataset, column);
    return build.run(keys, BuildPlan.of(spec, keys.partitions(), BuildPlan.slots(dataset)));
  }

  /**
   * Builds one Bloom filter for each node of a ring, from the keys that the ring gives it. No
   * filter passes through the driver: the executors write them as snapshots, beside {@code
   * ring.snapshot}.
   *
   * @param expectedKeys the distinct keys in all shards together
   * @param directory a new directory on any file system that Spark can write to
   * @return the path of each node's snapshot
   * @throws IllegalArgumentException if the directory exists
   * @throws SketchFullException if the keys would overfill a shard
   */
  public static Map<String, String> shardedBloom(
      Dataset<?> dataset,
      String column,
      HashRingSpec ring,
      String directory,
      long expectedKeys,
      double fpp) {
    return new ShardedBuild(ring, expectedKeys, fpp).run(dataset, column, directory);
  }

  /**
   * Returns a boolean column that says whether the filter, as it is now, may hold each key. It is
   * null where the key is.
   */
  public static Column mightContain(SparkSession spark, MembershipFilter filter, Column key) {
    return LookupCatalog.column(spark, filter, Question.MIGHT_CONTAIN, key);
  }

  /**
   * Returns a {@code bigint} column of the counts that the sketch, as it is now, estimates. It is
   * null where the key is.
   */
  public static Column estimate(SparkSession spark, FrequencySketch sketch, Column key) {
    return LookupCatalog.column(spark, sketch, Question.ESTIMATE, key);
  }
}
