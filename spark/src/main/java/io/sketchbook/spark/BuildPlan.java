package io.sketchbook.spark;

import io.sketchbook.FilterSpec;
import io.sketchbook.SketchSpec;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * How many tasks build a partial sketch. Each partial is as large as the whole, so their number
 * follows the cluster's cores, and not the input's partitions.
 *
 * @param shufflesHashes whether the builders are sent hashes, or read the input themselves
 */
record BuildPlan(int builders, boolean shufflesHashes) {
  private static final long LARGE_BYTES = 256 << 20;
  private static final int MAX_LARGE_FILTERS = 16;

  static BuildPlan of(SketchSpec<?> spec, int partitions, int slots) {
    int builders = Math.min(partitions, slots);
    // A partial filter takes over a byte a key, so many partials cost more to send than the hashes.
    boolean isLargeFilter = spec instanceof FilterSpec && spec.sizeInBytes() > LARGE_BYTES;
    return isLargeFilter && builders > MAX_LARGE_FILTERS
        ? new BuildPlan(MAX_LARGE_FILTERS, true)
        : new BuildPlan(builders, false);
  }

  /** Returns how many tasks can run at once. */
  static int slots(Dataset<?> dataset) {
    SparkSession spark = dataset.sparkSession();
    SparkContext context = spark.sparkContext();
    SparkConf conf = context.getConf();
    // Dynamic allocation adds executors only while tasks wait, so it needs more tasks than cores.
    boolean grows =
        conf.getBoolean("spark.dynamicAllocation.enabled", false)
            && !context.isLocal()
            && !conf.contains("spark.default.parallelism");
    int shufflePartitions =
        Integer.parseInt(spark.conf().get("spark.sql.shuffle.partitions").trim());
    return Math.max(context.defaultParallelism(), grows ? shufflePartitions : 1);
  }
}
