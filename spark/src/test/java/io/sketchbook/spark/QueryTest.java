package io.sketchbook.spark;

import static io.sketchbook.spark.SparkSketches.estimate;
import static io.sketchbook.spark.SparkSketches.mightContain;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest extends LocalFixture {
  @Test
  @Tag("smoke")
  void generatedCodeGivesTheFiltersOwnAnswers() {
    MembershipFilter filter = store.scalableBloom("grown", 10, 0.1);
    LongStream.range(0, 500).forEach(key -> filter.add(2 * key));
    SparkSession strict = spark.newSession();
    strict.conf().set("spark.sql.codegen.fallback", false);
    strict.conf().set("spark.sql.codegen.factoryMode", "CODEGEN_ONLY");
    assertThat(strict.range(1000).where(mightContain(strict, filter, col("id"))).collectAsList())
        .isEqualTo(LongStream.range(0, 1000).filter(filter::mightContain).boxed().toList());
  }

  @ParameterizedTest
  @CsvSource({"true, CODEGEN_ONLY", "false, NO_CODEGEN"})
  @Tag("smoke")
  void aQueryOfEachColumnTypeFindsTheKeysOfTheJavaApi(boolean ansi, String codegen) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.ansi.enabled", ansi);
    session.conf().set("spark.sql.codegen.factoryMode", codegen);
    session.conf().set("spark.sql.codegen.wholeStage", codegen.equals("CODEGEN_ONLY"));
    CountMin counts = store.countMin("counts", 0.001, 0.01);
    counts.add(-1, 5);
    counts.add("홍길동", 6);
    counts.add(new byte[] {-1}, 7);
    Column[] estimates =
        List.of("-1y", "-1", "'홍길동'", "x'ff'", "string(x'ff')", "int(null)", "string(null)")
            .stream()
            .map(key -> estimate(session, counts, expr("if(id = 0, " + key + ", null)")))
            .toArray(Column[]::new);
    assertThat(session.range(1).select(estimates).head().mkString(" "))
        .isEqualTo("5 5 6 7 7 null null");
  }

  @Test
  void aFilterThatHasOutgrownItsFirstMaximumSizeCanBeAsked() {
    ScalableBloomSpec spec = ScalableBloomSpec.of(100, 1e-6);
    MembershipFilter filter = store.openOrCreate("raised", spec.withMaxSize(spec.sizeInBytes()));
    filter.setMaxSize(Long.MAX_VALUE);
    LongStream.range(0, 100_000).forEach(key -> filter.add(100_007 - key));
    assertThat(filter.sizeInBytes()).isGreaterThan(spec.sizeInBytes());
    assertThat(found(mightContain(spark, filter, col("id")))).containsExactly(8L, 9L);
  }

  @Test
  void aChangedFilterIsSentAgainAndAnUnchangedOneIsNot() {
    BloomFilter filter = store.bloom("changing", 100, 1e-6);
    filter.add(1);
    Column before = mightContain(spark, filter, col("id"));
    int files = spark.sparkContext().listJars().size();
    assertThat(found(mightContain(spark, filter, col("id")))).containsExactly(1L);
    assertThat(spark.sparkContext().listJars().size()).isEqualTo(files);

    filter.add(2);
    assertThat(found(mightContain(spark, filter, col("id")))).containsExactly(1L, 2L);
    assertThat(found(before)).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2001-01-01T00:00:00Z", "2201-01-01T00:00:00Z"})
  void aColumnKeepsTheAnswersThatAnExpiringFilterGaveByItsOwnClock(Instant start) {
    Instant[] now = {start};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      ExpiringBloomFilter filter = timed.expiringBloom("recent", 100, 1e-6, Duration.ofHours(1));
      filter.add(1);
      now[0] = start.plus(Duration.ofMinutes(60));
      filter.add(2);
      Column both = mightContain(spark, filter, col("id"));
      int files = spark.sparkContext().listJars().size();
      now[0] = start.plus(Duration.ofMinutes(90));
      Column one = mightContain(spark, filter, col("id"));
      now[0] = start.plus(Duration.ofDays(1));
      assertThat(found(mightContain(spark, filter, col("id")))).isEmpty();
      assertThat(found(both)).containsExactly(1L, 2L);
      assertThat(found(one)).containsExactly(2L);
      assertThat(spark.sparkContext().listJars().size()).isEqualTo(files);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2001-01-01T00:00:00Z", "2201-01-01T00:00:00Z"})
  void aColumnKeepsTheCountsOfTheWindowInWhichItWasMade(Instant start) {
    Instant[] now = {start};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      SlidingCountMin counts = timed.slidingCountMin("lately", 0.01, 0.01, Duration.ofHours(1));
      counts.add(1, 5);
      now[0] = start.plus(Duration.ofMinutes(50));
      counts.add(2, 5);
      Column both = SparkSketches.estimate(spark, counts, col("id"));
      now[0] = start.plus(Duration.ofMinutes(90));
      Column one = SparkSketches.estimate(spark, counts, col("id"));
      now[0] = start.plus(Duration.ofDays(1));
      assertThat(found(both.equalTo(5))).containsExactly(1L, 2L);
      assertThat(found(one.equalTo(5))).containsExactly(2L);
    }
  }

  @Test
  void aRetriedTaskFindsAKeyThatHasExpiredSinceItsColumnWasMade() {
    Instant[] now = {Instant.now()};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      ExpiringBloomFilter filter = timed.expiringBloom("brief", 100, 1e-6, Duration.ofMillis(10));
      filter.add(3);
      UDF1<Boolean, Boolean> failsAtFirst =
          answer -> {
            if (TaskContext.get().attemptNumber() == 0) {
              throw new IllegalStateException("on purpose");
            }
            return answer;
          };
      Column isRecent = mightContain(spark, filter, col("id"));
      assertThat(found(udf(failsAtFirst, DataTypes.BooleanType).apply(isRecent)))
          .containsExactly(3L);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noCopyStaysMappedOnceTasksAndTheDriverHaveAnswered() throws Exception {
    BloomFilter filter = store.bloom("mapped", 100, 1e-6);
    filter.add(7);
    Column isKnown = mightContain(spark, filter, col("id"));
    assertThat(found(isKnown)).containsExactly(7L);
    assertThat(spark.sql("select * from values 7, 8 t(id)").where(isKnown).count()).isOne();
    Instant deadline = Instant.now().plusSeconds(30);
    while (Files.readString(Path.of("/proc/self/maps")).contains(SparkFiles.getRootDirectory())) {
      assertThat(Instant.now()).as("a copy is still mapped").isBefore(deadline);
      Thread.sleep(20);
    }
  }

  @Test
  @Tag("smoke")
  void localRowsAreLookedUpOnTheDriver() {
    BloomFilter filter = store.bloom("folded", 100, 1e-6);
    filter.add("a");
    Dataset<Row> rows = spark.sql("select * from values 'a', 'b' t(key)");
    assertThat(rows.where(mightContain(spark, filter, col("key"))).collectAsList())
        .extracting(row -> row.getString(0))
        .containsExactly("a");
  }

  @Test
  @Tag("smoke")
  void aKeyColumnWhoseTypeCannotMatchIsRefusedBeforeAnyJob() {
    BloomFilter numbers = store.bloom("numbers", 100, 1e-6);
    numbers.add(42);
    assertThatThrownBy(() -> found(mightContain(spark, numbers, expr("string(id)"))))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(
            "the column string(id) is STRING, but the keys of 'numbers' are [LONG]");
    assertThatThrownBy(() -> found(mightContain(spark, numbers, expr("double(id)"))))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("is DOUBLE");
    assertThatThrownBy(
            () -> found(mightContain(spark, numbers, expr("collate(string(id), 'UTF8_LCASE')"))))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("compared by its bytes");
  }

  @Test
  @Tag("smoke")
  void aColumnCanBeGroupedByAndSelectedWhateverItsSketchAndKeyAreCalled() {
    BloomFilter filter = store.bloom("Größe.v2", 100, 1e-6);
    filter.add(3);
    Column isKnown = mightContain(spark, filter, col("`a.b ${spark.app.name}`"));
    Dataset<Row> rows = ids(10, 2).toDF("a.b ${spark.app.name}");
    assertThat(rows.groupBy(isKnown).agg(isKnown, expr("count(*)")).collectAsList())
        .extracting(Row::toString)
        .containsExactlyInAnyOrder("[true,true,1]", "[false,false,9]");
  }

  @Test
  void theDocumentedApplicationKeepsTheUnknownVisitors() {
    String[] paths =
        Stream.of("users", "visits", "store", "new")
            .map(name -> directory.resolve(name).toString())
            .toArray(String[]::new);
    ids(8, 1).write().parquet(paths[0]);
    ids(10, 1).toDF("user_id").write().parquet(paths[1]);
    NewVisitors.main(paths);
    assertThat(spark.read().parquet(paths[3]).collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(8L, 9L);
    assertThat(store.names()).containsExactly("users");
  }
}
