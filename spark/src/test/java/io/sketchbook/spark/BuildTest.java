package io.sketchbook.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.KeySetSketch;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BuildTest extends LocalFixture {
  private static final int KEYS = 20_000;
  private static final CountMinSpec COUNTS = CountMinSpec.ofSize(1 << 15, 3);
  private static final AtomicInteger mishaps = new AtomicInteger();

  static List<SketchSpec<?>> exactSpecs() {
    return List.of(
        BloomSpec.of(1_000_000, 0.01).withSeed(7),
        CountingBloomSpec.of(1_000_000, 0.1),
        HyperLogLogSpec.of(12),
        COUNTS);
  }

  @ParameterizedTest
  @MethodSource("exactSpecs")
  void aBuildGivesTheSameBytesAsAddingTheKeysOnOneMachine(SketchSpec<?> spec) throws IOException {
    Sketch built = SparkSketches.build(ids(KEYS, 5), "id", store, "built", spec);
    assertBuiltAsLocally(spec);
    assertThat(built.keyForms()).containsExactly(KeyForm.LONG);
  }

  @Test
  @Tag("smoke")
  void aTreeOfMergesCountsEveryKeyOnceAndLeavesNoShuffleFile() throws IOException {
    var before = shuffleFiles();
    buildWith(ids(KEYS, 9), COUNTS, new BuildPlan(9, false));
    assertBuiltAsLocally(COUNTS);
    assertThat(before).containsAll(shuffleFiles());
  }

  @Test
  void aBuildKeepsTheShuffleFilesOfTheUsersOwnRdd() throws IOException {
    JavaRDD<Long> shuffled = spark.range(KEYS).toJavaRDD().repartition(2);
    List<Path> earlier = shuffleFiles();
    shuffled.count();
    List<Path> own = shuffleFiles().stream().filter(file -> !earlier.contains(file)).toList();
    SparkSketches.build(
        spark.createDataset(shuffled.rdd(), Encoders.LONG()), "value", store, "built", COUNTS);
    assertThat(own).isNotEmpty().allMatch(shuffleFiles()::contains);
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
    assertBuiltAsLocally(COUNTS);
  }

  @Test
  void buildersThatAreSentHashesGiveTheSameBytesAsOneMachine() throws IOException {
    Sketch built = buildWith(ids(KEYS, 4), COUNTS, new BuildPlan(3, true));
    assertBuiltAsLocally(COUNTS);
    assertThat(built.keyForms()).containsExactly(KeyForm.LONG);
  }

  @Test
  @Tag("smoke")
  void everyKeyIsCountedOnceWhateverPlanMakesTheRows() {
    String files = directory.resolve("files").toString();
    spark.range(3000).write().parquet(files);
    for (String query :
        List.of(
            "select id from parquet.`" + files + "`",
            "select explode(sequence(id * 1500, id * 1500 + 1499)) id from range(2)",
            "select a.id from range(3000) a join range(9000) b on a.id = b.id",
            "select distinct id % 3000 id from range(9000)",
            "select id from range(9000) order by id limit 3000",
            "select id from values 0, null, 1 t(id) union all select id from range(2, 3000)")) {
      CountMin built = SparkSketches.build(spark.sql(query), "id", store, "built", COUNTS);
      assertThat(built.total()).as(query).isEqualTo(3000);
      assertThat(LongStream.range(0, 3000).map(built::estimate)).as(query).doesNotContain(0L);
      store.delete("built");
    }
  }

  @Test
  void aBuildReadsOnlyThePartitionsAndColumnsThatItNeeds() throws IOException {
    Path files = directory.resolve("files");
    ids(10, 1).selectExpr("id", "id % 2 p").write().partitionBy("p").parquet(files.toString());
    Dataset<Row> rows =
        spark
            .read()
            .parquet(files.toString())
            .where("p = 0")
            .withColumn("unused", expr("raise_error(string(id))"));
    FileUtils.cleanDirectory(files.resolve("p=1").toFile());
    assertThat(SparkSketches.build(rows, "id", store, "built", COUNTS).total()).isEqualTo(5);
  }

  @Test
  void aTopKFindsTheKeysThatAreHeavyOverAllPartitions() {
    Dataset<Row> words =
        ids(KEYS, 4).selectExpr("if(id % 4 = 0, 'a', if(id % 8 = 1, 'b', string(id))) word");
    TopK top = SparkSketches.build(words, "word", store, "top", TopKSpec.of(2));
    assertThat(top.top()).extracting(TopK.Entry::text).containsExactly("a", "b");
    assertThat(top.total()).isEqualTo(KEYS);
  }

  @Test
  @Tag("smoke")
  void columnsGiveTheKeysOfTheJavaApiAndNullsAreSkipped() {
    Dataset<Row> rows =
        spark.sql(
            "select * from values (-1y, -2s, -3, '홍길동', x'00ff'), (null, null, null, null, null)"
                + " t(tiny, small, plain, text, bytes)");
    for (String column : rows.columns()) {
      SparkSketches.build(rows.coalesce(1), column, store, "all", COUNTS);
    }
    CountMin all = store.open("all", CountMin.class);
    assertThat(LongStream.of(-1, -2, -3).map(all::estimate)).containsOnly(1L);
    assertThat(all.estimate("홍길동")).isOne();
    assertThat(all.estimate(new byte[] {0, -1})).isOne();
    assertThat(all.total()).isEqualTo(5);
    assertThat(all.keyForms()).containsExactlyInAnyOrder(KeyForm.LONG, KeyForm.BYTES);
  }

  @Test
  void anEmptyDatasetGivesAnEmptySketch() {
    BloomFilter none = SparkSketches.bloom(ids(9, 2).limit(0), "id", store, "none", 100, 0.01);
    assertThat(none.approximateCount()).isZero();
  }

  @Test
  @Tag("smoke")
  void aBadColumnSpecNameOrStoreIsRefusedBeforeAnyJob() {
    Dataset<Row> rows =
        ids(1, 1)
            .where("raise_error(string(id)) is null")
            .selectExpr("id", "double(id) price", "collate(string(id), 'UTF8_LCASE') lax");
    store.bloom("taken", 10, 0.5);
    assertRefused(rows, "price", store, "new", COUNTS, "price is DOUBLE");
    assertRefused(rows, "lax", store, "new", COUNTS, "UTF8_LCASE");
    assertRefused(rows, "id", store, "new", COUNTS.conservative(), "conservative=true");
    assertRefused(rows, "id", store, "new", ScalableBloomSpec.of(9, 0.1), "scalable-bloom");
    Duration hour = Duration.ofHours(1);
    for (SketchSpec<?> sliding :
        List.of(
            COUNTS.sliding(hour),
            HyperLogLogSpec.of(10).sliding(hour),
            TopKSpec.of(1).sliding(hour))) {
      assertRefused(rows, "id", store, "new", sliding, "filter the rows by their time");
    }
    assertRefused(rows, "id", store, "taken", COUNTS, "is bloom(capacity=10");
    try (SketchStore readOnly = SketchStore.openReadOnly(store.directory())) {
      assertRefused(rows, "id", readOnly, "new", COUNTS, "reading only");
    }
    assertThat(store.names()).containsExactly("taken");
  }

  @Test
  void aRetriedTaskCountsNothingTwice() throws IOException {
    mishaps.set(0);
    SparkSketches.build(failingAttempts(1), "id", store, "built", COUNTS);
    assertThat(mishaps).hasValue(1);
    assertBuiltAsLocally(COUNTS);
  }

  @Test
  void aFailedJobLeavesTheExistingSketchUnchanged() {
    CountMin counts = store.openOrCreate("counts", COUNTS);
    counts.add(-1);
    assertThatThrownBy(() -> SparkSketches.build(failingAttempts(2), "id", store, "counts", COUNTS))
        .isInstanceOf(SparkException.class)
        .hasRootCauseMessage("on purpose");
    assertThat(counts.total()).isOne();
  }

  @Test
  void tooManyKeysAreRefusedWhetherTheyOverfillAPartialOrTheMerge() {
    long limit = BloomSpec.of(1000, 0.01).keyLimit();
    for (long keys : new long[] {10 * limit, limit * 3 / 2}) {
      assertThatThrownBy(() -> SparkSketches.bloom(ids(keys, 2), "id", store, "few", 1000, 0.01))
          .isInstanceOf(SketchFullException.class)
          .hasMessageContainingAll("'few'", "sized for 1000 keys", "with a larger capacity")
          .hasMessageNotContaining("spark-local");
    }
    assertThat(store.names()).isEmpty();
    BloomFilter larger = SparkSketches.bloom(ids(2 * limit, 2), "id", store, "few", 9000, 0.01);
    assertThat(LongStream.range(0, 2 * limit)).allMatch(larger::mightContain);
  }

  @Test
  void aFilterThatNewKeysWouldOverfillCanBeRebuiltAsTheErrorAdvises() {
    BloomFilter seen = store.bloom("seen", 1000, 1e-6);
    LongStream.range(1000, 2000).forEach(seen::add);
    assertThatThrownBy(() -> SparkSketches.bloom(ids(1000, 2), "id", store, "seen", 1000, 1e-6))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContaining("under another from all the keys, old and new, and replace it");
    SparkSketches.bloom(ids(2000, 2), "id", store, "larger", 2000, 1e-6);
    store.replace("seen", "larger");
    assertThat(LongStream.range(0, 2000)).allMatch(seen::mightContain);
  }

  @Test
  void bloomGoesOnWithAFilterThatIsLargerThanAskedOrWhoseLimitsWereSet() {
    BloomFilter larger = store.bloom("seen", 2000, 1e-6);
    larger.setAllowsOverfill(true);
    SparkSketches.bloom(ids(5000, 2), "id", store, "seen", 1000, 1e-3);
    assertThat(LongStream.range(0, 5000)).allMatch(larger::mightContain);
    assertThatThrownBy(() -> SparkSketches.bloom(ids(1, 1), "id", store, "seen", 3000, 1e-3))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("falls short");
  }

  @Test
  void framesMayComeInAnyOrderAndMixedAttemptsAreFetchedAgain() throws IOException {
    List<byte[]> right = framesOfACountOf(3);
    List<byte[]> mixed = new ArrayList<>(framesOfACountOf(4));
    mixed.set(0, right.get(0));
    Collections.reverse(right);
    JavaRDD<byte[]> pieces =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(List.of(0), 1)
            .flatMap(zero -> (mishaps.getAndDecrement() > 0 ? mixed : right).iterator());
    SketchBuild<CountMin> build = new SketchBuild<>(store, "counts", COUNTS);

    mishaps.set(Integer.MAX_VALUE);
    assertThatThrownBy(() -> build.fetch(pieces)).isInstanceOf(SketchFormatException.class);
    mishaps.set(1);
    build.fetch(pieces);
    assertThat(store.open("counts", CountMin.class).total()).isEqualTo(3000);
  }

  private static List<byte[]> framesOfACountOf(int count) throws IOException {
    try (ScratchStore scratch = new ScratchStore()) {
      CountMin counts = scratch.store.openOrCreate("counts", COUNTS);
      LongStream.range(0, 1000).forEach(key -> counts.add(key, count));
      List<byte[]> frames = new ArrayList<>();
      SnapshotFrames.split(scratch, "counts", 0, frame -> 0)
          .forEachRemaining(c -> frames.add(c._2()));
      return frames;
    }
  }

  /** Returns the ids below {@link #KEYS}. The last task fails this often, at its last key. */
  private static Dataset<Row> failingAttempts(int attempts) {
    UDF1<Long, Long> flaky =
        id -> {
          if (id == KEYS - 1 && TaskContext.get().attemptNumber() < attempts) {
            mishaps.incrementAndGet();
            throw new IllegalStateException("on purpose");
          }
          return id;
        };
    return ids(KEYS, 4).select(udf(flaky, DataTypes.LongType).apply(col("id")).as("id"));
  }

  private Sketch buildWith(Dataset<Row> rows, SketchSpec<?> spec, BuildPlan plan) {
    return new SketchBuild<>(store, "built", spec).run(KeyColumn.of(rows, List.of("id")), plan);
  }

  private void assertBuiltAsLocally(SketchSpec<?> spec) throws IOException {
    Sketch local = store.openOrCreate("local", spec);
    if (local instanceof KeySetSketch set) {
      LongStream.range(0, KEYS).forEach(set::add);
    } else {
      LongStream.range(0, KEYS).forEach(((FrequencySketch) local)::add);
    }
    assertSameCells("built", "local");
  }

  private static void assertRefused(
      Dataset<Row> rows,
      String column,
      SketchStore store,
      String name,
      SketchSpec<?> spec,
      String cause) {
    assertThatThrownBy(() -> SparkSketches.build(rows, column, store, name, spec))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }
}
