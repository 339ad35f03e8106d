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

/** Prints the figures of docs/spark.md. The arguments are pairs: a method below, and its keys. */
final class Figures {
  private static final double FPP = 0.01;
  private static final int ABSENT_KEYS = 10_000_000;
  private static final int ROUNDS = 3;
  private static final String MAX_ITEMS = "spark.sql.optimizer.runtime.bloomFilter.maxNumItems";
  private static final String MAX_BITS = "spark.sql.optimizer.runtime.bloomFilter.maxNumBits";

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
      try (ScratchStore scratch = new ScratchStore()) {
        Figures figures = new Figures(spark, scratch.store, Long.parseLong(args[i + 1]));
        switch (args[i]) {
          case "speed" -> figures.speed();
          case "caps" -> figures.caps();
          case "error" -> figures.error();
          default -> throw new IllegalArgumentException(args[i] + " is not speed, caps or error");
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

  private void caps() {
    spark.conf().unset(MAX_ITEMS);
    spark.conf().unset(MAX_BITS);
    print("Spark, capped: %.3f%% false positives", percentWrong(theirs()::mightContainLong));
    raiseCaps();
    print("Spark, raised: %.3f%% false positives", percentWrong(theirs()::mightContainLong));
  }

  private void speed() {
    raiseCaps();
    Figures warmUp = new Figures(spark, store, keys / 10);
    warmUp.ours().close();
    warmUp.theirs();

    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      store.delete("ids");
      ours[round] = seconds(() -> ours().close());
      theirs[round] = seconds(this::theirs);
      print("Sketchbook %.2f s, Spark %.2f s", ours[round], theirs[round]);
    }
    print("%,d keys: %.2f times as fast, by the medians", keys, median(theirs) / median(ours));
  }

  private void raiseCaps() {
    spark.conf().set(MAX_ITEMS, keys);
    spark.conf().set(MAX_BITS, Long.SIZE * keys);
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

  private static double median(double[] seconds) {
    return Arrays.stream(seconds).sorted().toArray()[seconds.length / 2];
  }

  @FormatMethod
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
