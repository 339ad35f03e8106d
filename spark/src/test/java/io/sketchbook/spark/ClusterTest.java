package io.sketchbook.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.Key;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs on two executor JVMs. Their heaps and the driver's are 1 GB. */
class ClusterTest extends SparkFixture {
  @BeforeAll
  static void startCluster() throws IOException {
    spark = Sessions.cluster();
  }

  @Test
  void anExecutorThatDiesWithFinishedWorkLosesAndDoublesNothing() throws IOException {
    int keys = 60_000;
    File death = directory.resolve("death").toFile();
    // The executor dies in the last of six tasks, when it also holds the output of earlier ones.
    UDF1<Long, Long> deadly =
        id -> {
          if (id == keys - 1 && death.createNewFile()) {
            Runtime.getRuntime().halt(137);
          }
          return id;
        };
    Dataset<Row> rows =
        ids(keys, 6).select(udf(deadly, DataTypes.LongType).apply(col("id")).as("id"));
    CountMinSpec spec = CountMinSpec.ofSize(1 << 15, 3);

    CountMin built =
        new SketchBuild<>(store, "built", spec)
            .run(KeyColumn.of(rows, List.of("id")), new BuildPlan(6, false));

    assertThat(death).exists();
    CountMin local = store.openOrCreate("local", spec);
    LongStream.range(0, keys).forEach(local::add);
    assertSameCells("built", "local");
    assertThat(ids(100, 2).select(SparkSketches.estimate(spark, built, col("id"))).collectAsList())
        .extracting(row -> row.getLong(0))
        .isEqualTo(LongStream.range(0, 100).map(local::estimate).boxed().toList());
  }

  @Test
  @Tag("smoke")
  void aStreamGetsTheFiltersOfColumnsMadeBeforeItStartsAndInsideABatch() throws Exception {
    Path input = Files.createDirectory(directory.resolve("input"));
    Files.write(input.resolve("keys"), List.of("a", "b", "c"));
    BloomFilter early = store.bloom("early", 100, 1e-6);
    BloomFilter late = store.bloom("late", 100, 1e-6);
    List.of("a", "b").forEach(early::add);
    List.of("b", "c").forEach(late::add);
    List<String> found = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<String>, Long> sink =
        (batch, id) ->
            found.addAll(
                batch.where(SparkSketches.mightContain(spark, late, col("value"))).collectAsList());

    spark
        .readStream()
        .textFile(input.toString())
        .where(SparkSketches.mightContain(spark, early, col("value")))
        .writeStream()
        .foreachBatch(sink)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(found).containsExactly("b");
  }

  @Test
  void anImmutableFilterAnswersOnExecutorsAndTheDriverAndIsSentOnce() {
    ImmutableFilter.Builder keys = ImmutableFilter.builder(1e-9);
    keys.add(3).add("5").add(new Key().add("acme").add(7));
    ImmutableFilter filter = ImmutableFilter.wrap(keys.build());
    Column number = SparkSketches.mightContain(spark, filter, col("id"));
    Column text = SparkSketches.mightContain(spark, filter, col("id").cast("string"));
    Column pair = SparkSketches.mightContain(spark, filter, List.of(lit("acme"), col("id")));

    assertThat(ids(100, 4).where(number.or(text).or(pair)).collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(3L, 5L, 7L);
    Dataset<Row> local = spark.sql("VALUES (3), (4), (NULL) AS rows(id)");
    assertThat(local.select(number).collectAsList())
        .extracting(row -> row.get(0))
        .containsExactly(true, false, null);
    assertThat(new File(SparkFiles.getRootDirectory()).list())
        .filteredOn(name -> name.endsWith(".filter"))
        .hasSize(1);
  }

  @Test
  @Tag("stress")
  void aFilterOver2GiBIsBuiltAndQueried() {
    long keys = 2_000_000;
    BloomSpec spec = BloomSpec.of(1_700_000_000, 0.01);
    assertThat(spec.sizeInBytes()).isGreaterThan(1L << 31);
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(1L << 30);

    // Three partials, so that executors merge as well as build.
    BloomFilter filter =
        new SketchBuild<>(store, "large", spec)
            .run(KeyColumn.of(ids(keys, 3), List.of("id")), new BuildPlan(3, false));

    assertThat(LongStream.range(0, keys).allMatch(filter::mightContain)).isTrue();
    assertThat(ids(2 * keys, 2).where(SparkSketches.mightContain(spark, filter, col("id"))).count())
        .isEqualTo(keys);
  }
}
