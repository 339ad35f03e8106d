package io.sketchbook.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import java.nio.file.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The application of docs/spark.md. Its arguments: users, visits, the store, and the output. */
public final class NewVisitors {
  private NewVisitors() {}

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> users = spark.read().parquet(args[0]);
    Dataset<Row> visits = spark.read().parquet(args[1]);

    try (SketchStore store = SketchStore.open(Path.of(args[2]))) {
      BloomFilter known = SparkSketches.bloom(users, "id", store, "users", 5_000_000, 0.01);
      Column isKnown = SparkSketches.mightContain(spark, known, col("user_id"));
      visits.where(not(isKnown)).write().parquet(args[3]);
    }
  }
}
