package io.sketchbook.spark;

import static org.apache.spark.sql.functions.col;

import com.google.errorprone.annotations.FormatMethod;
import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Prints the figures of docs/spark.md. The arguments are pairs: speed or error, and the keys. */
final class Figures {
  private static final double FPP = 0.01;
  private static final int ABSENT_KEYS = 10_000_000;
  private static final int ROUNDS = 5;

  private final SparkSession spark;
  private final SketchStore store;
  private final long keys;
  private final Dataset<Long> ids;

  private Figures(SparkSession spark, SketchStore store, long keys) {
    this.spark = spark;
    this.store = store;
    this.keys = keys;
    ids = spark.range(0, keys, 1, 2);
  }

  public static void main(String[] args) {
    SparkSession spark = Sessions.on("local[2]").getOrCreate();
    print("Java %s, Spark %s, local[2], fpp %s", Runtime.version(), spark.version(), FPP);
    for (int i = 0; i < args.length; i += 2) {
      try (Scratch scratch = new Scratch()) {
        Figures figures = new Figures(spark, scratch.store, Long.parseLong(args[i + 1]));
        switch (args[i]) {
          case "speed" -> figures.speed();
          case "error" -> figures.error();
          default -> throw new IllegalArgumentException(args[i] + " is neither speed nor error");
        }
      }
    }
    spark.stop();
  }

  private void error() {
    BloomFilter filter = ours();
    long found = ids.where(SparkSketches.mightContain(spark, filter, col("id"))).count();
    print(
        "%,d keys: %,d bytes, %,d false negatives, %.3f%% false positives",
        keys, filter.sizeInBytes(), keys - found, percentWrong(filter::mightContain));
  }

  private void speed() {
    print("Spark, capped: %.3f%% false positives", percentWrong(theirs()::mightContainLong));
    spark.conf().set("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", keys);
    spark.conf().set("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 64 * keys);
    print("Spark, raised: %.3f%% false positives", percentWrong(theirs()::mightContainLong));
    ours().close();

    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      store.delete("ids");
      ours[round] = seconds(() -> ours().close());
      theirs[round] = seconds(this::theirs);
    }
    print(
        "%,d keys: Sketchbook is %.2f times as fast",
        keys, median("Spark", theirs) / median("Sketchbook", ours));
  }

  private BloomFilter ours() {
    return SparkSketches.bloom(ids, "id", store, "ids", keys, FPP);
  }

  private org.apache.spark.util.sketch.BloomFilter theirs() {
    return ids.stat().bloomFilter("id", keys, FPP);
  }

  private double percentWrong(LongPredicate filter) {
    return 100.0 * LongStream.range(keys, keys + ABSENT_KEYS).filter(filter).count() / ABSENT_KEYS;
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Prints it too. */
  private static double median(String who, double[] seconds) {
    Arrays.sort(seconds);
    double median = seconds[ROUNDS / 2];
    print("%s: %.2f s (%.2f to %.2f)", who, median, seconds[0], seconds[ROUNDS - 1]);
    return median;
  }

  @FormatMethod
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
