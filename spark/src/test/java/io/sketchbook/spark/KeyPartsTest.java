package io.sketchbook.spark;

import static io.sketchbook.spark.SparkSketches.bloom;
import static io.sketchbook.spark.SparkSketches.build;
import static io.sketchbook.spark.SparkSketches.estimate;
import static io.sketchbook.spark.SparkSketches.mightContain;
import static io.sketchbook.spark.SparkSketches.shardedBloom;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.HashRingSpec;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.Key;
import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys of several columns, which must equal Java's {@link Key}, and the checks of arguments. */
class KeyPartsTest extends LocalFixture {
  private static final UUID ID = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
  private static final List<String> TENANT_AND_ID = List.of("tenant", "id");

  @ParameterizedTest
  @CsvSource({"CODEGEN_ONLY, false", "NO_CODEGEN, true"})
  @Tag("smoke")
  void columnsOfEveryTypeGiveJavasKeyInABuildAndAQueryAndANullPartGivesNoKey(
      String codegen, boolean concatGivesStrings) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.codegen.fallback", false);
    session.conf().set("spark.sql.codegen.factoryMode", codegen);
    session.conf().set("spark.sql.codegen.wholeStage", codegen.equals("CODEGEN_ONLY"));
    session.conf().set("spark.sql.function.concatBinaryAsString", concatGivesStrings);
    Dataset<Row> rows =
        session
            .range(0, 6, 1, 1)
            .selectExpr(
                "if(id = 4, null, '홍길동') text",
                "if(id = 5, null, int(id div 3 - 1)) number",
                "x'00ff' bytes",
                "'' empty",
                "unhex(replace('" + ID + "', '-', '')) uuid");
    TopK inJava = store.topK("java", 3);
    for (long number : new long[] {-1, -1, -1, 0}) {
      inJava.add(new Key().add("홍길동").add(number).add(new byte[] {0, -1}).add("").add(ID));
    }

    TopK built = build(rows, List.of(rows.columns()), store, "built", TopKSpec.of(3));
    assertThat(built.top()).hasSize(2).isEqualTo(inJava.top());
    assertThat(built.keyForms()).isEqualTo(inJava.keyForms());

    List<Column> parts = Stream.of(rows.columns()).map(functions::col).toList();
    assertThat(rows.select(estimate(session, inJava, parts)).collectAsList())
        .extracting(row -> row.get(0))
        .containsExactly(3L, 3L, 3L, 1L, null, null);
  }

  @Test
  void aFilterOfTwoColumnsAnswersJavaAndAQueryAlikeAndOnlyInTheirOrder() {
    Dataset<Row> orders = orders(10);
    BloomFilter seen =
        SparkSketches.bloom(orders, List.of("tenant", "id"), store, "seen", 1000, 1e-6);
    Column isSeen = SparkSketches.mightContain(spark, seen, List.of(col("tenant"), col("id")));
    boolean isSeenInJava = seen.mightContain(new Key().add("acme").add(7));

    assertThat(isSeenInJava).isTrue();
    assertThat(orders(25).groupBy(isSeen).agg(isSeen, expr("count(*)")).collectAsList())
        .extracting(Row::toString)
        .containsExactlyInAnyOrder("[true,true,10]", "[false,false,15]");
    Column reversed = mightContain(spark, seen, List.of(col("id"), col("tenant")));
    assertThat(orders.where(reversed).count()).isZero();
  }

  @Test
  void aKeyedHyperLogLogHasJavasEstimatesAndKeepsWhatItHeld() {
    KeyedHyperLogLog expected = store.keyedHyperLogLog("expected", 10);
    for (long id = 0; id < 20_000; id++) {
      if (id % 7 != 0 && id % 11 != 0) {
        expected.add("/page/" + 20_000 / (id + 1), id);
      }
    }
    expected.add("/earlier", 1);
    store.keyedHyperLogLog("visitors", 10).add("/earlier", 1);
    Dataset<Row> visits =
        ids(20_000, 3)
            .selectExpr(
                "if(id % 7 = 0, null, concat('/page/', 20000 div (id + 1))) as page",
                "if(id % 11 = 0, null, int(id)) as user_id");
    KeyedHyperLogLogSpec spec = expected.spec();

    KeyedHyperLogLog visitors =
        SparkSketches.keyedHyperLogLog(visits, "page", "user_id", store, "visitors", spec);

    assertThat(visitors.top(1000)).hasSizeGreaterThan(200).isEqualTo(expected.top(1000));
    assertThat(visitors.groupForms()).containsExactly(KeyForm.BYTES);
    assertThat(visitors.keyForms()).containsExactly(KeyForm.LONG);
  }

  @Test
  void aGroupMayHaveSeveralColumnsButNeitherNoneNorTooManyBytes() {
    Dataset<Row> rows =
        ids(10, 2).selectExpr("id", "id % 2 as site", "'/' as page", "repeat('x', 4097) as huge");
    KeyedHyperLogLogSpec spec = KeyedHyperLogLogSpec.of(14);
    KeyedHyperLogLog built =
        SparkSketches.keyedHyperLogLog(
            rows, List.of("site", "page"), List.of("id"), store, "built", spec);
    assertThat(built.estimate(new Key().add(1).add("/"))).isEqualTo(5);

    assertThatThrownBy(() -> SparkSketches.build(rows, "id", store, "refused", spec))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("use SparkSketches.keyedHyperLogLog");
    assertThatThrownBy(
            () -> SparkSketches.keyedHyperLogLog(rows, "huge", "id", store, "refused", spec))
        .hasMessageContaining("4097 bytes");
    assertThat(store.names()).containsExactly("built");
  }

  @Test
  void aShardHoldsJavasKeys() {
    String shards = directory.resolve("shards").toString();
    String shard = shardedBloom(orders(10), TENANT_AND_ID, ring(), shards, 100, 1e-6).get("a");
    store.restore("shard", Path.of(shard));
    BloomFilter filter = store.open("shard", BloomFilter.class);
    assertThat(
            LongStream.range(0, 20)
                .filter(id -> filter.mightContain(new Key().add("acme").add(id))))
        .isEqualTo(LongStream.range(0, 10).boxed().toList());
  }

  @Test
  void aListOfOneColumnIsThePlainKeyAndAUuidMatchesByItsBytesButNotItsText() {
    BloomFilter filter = bloom(ids(3, 1), List.of("id"), store, "plain", 100, 1e-6);
    assertThat(filter.mightContain(2)).isTrue();
    assertThat(filter.keyForms()).containsExactly(KeyForm.LONG);

    filter.add(ID);
    Column[] answers =
        Stream.of("unhex(replace(id, '-', ''))", "id")
            .map(key -> mightContain(spark, filter, List.of(expr(key))))
            .toArray(Column[]::new);
    assertThat(spark.sql("select '" + ID + "' id").select(answers).head().mkString(" "))
        .isEqualTo("true false");
  }

  @Test
  void partsThatCannotBeKeysOrCannotMatchAreRefusedBeforeAnyJob() {
    Dataset<Row> rows =
        orders(1).where("raise_error(string(id)) is null").withColumn("price", expr("double(id)"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bloom(rows, List.of("tenant", "price"), store, "new", 9, 0.1))
        .withMessageContaining("the column price is DOUBLE");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bloom(rows, List.of(), store, "new", 9, 0.1))
        .withMessageContaining("columns is empty");
    assertThat(store.names()).isEmpty();

    BloomFilter filter = store.bloom("numbers", 9, 0.1);
    List<Column> parts = List.of(col("tenant"), col("price"));
    assertThatThrownBy(() -> rows.where(mightContain(spark, filter, parts)).count())
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("the column price is DOUBLE");
    filter.add(42);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mightContain(spark, filter, List.of(col("tenant"), col("id"))))
        .withMessageContaining("the keys of 'numbers' are [LONG]");
  }

  @Test
  void anImmutableFilterRefusesKeysOfAnotherForm() {
    ImmutableFilter numbers = ImmutableFilter.wrap(ImmutableFilter.builder(0.1).add(7).build());
    assertThatThrownBy(() -> orders(1).where(mightContain(spark, numbers, col("tenant"))).count())
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("the keys of 'immutable-filter' are [LONG]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mightContain(spark, numbers, List.of(col("tenant"), col("id"))))
        .withMessageContaining("the keys of 'immutable-filter' are [LONG]");
  }

  @Test
  @SuppressWarnings("NullAway") // The nulls are the test.
  void aNullArgumentNamesItsParameter() {
    Dataset<Row> rows = orders(1);
    BloomFilter filter = store.bloom("filter", 9, 0.1);
    CountMin counts = store.countMin("counts", 0.1, 0.1);
    String shards = directory.resolve("shards").toString();
    assertNames("dataset", () -> bloom(null, "id", store, "s", 9, 0.1));
    assertNames("column", () -> bloom(rows, (String) null, store, "s", 9, 0.1));
    assertNames("columns", () -> bloom(rows, (List<String>) null, store, "s", 9, 0.1));
    assertNames(
        "an element of columns", () -> bloom(rows, Arrays.asList("id", null), store, "s", 9, 0.1));
    assertNames("store", () -> bloom(rows, "id", null, "s", 9, 0.1));
    assertNames("name", () -> bloom(rows, "id", store, null, 9, 0.1));
    assertNames("column", () -> build(rows, (String) null, store, "s", counts.spec()));
    assertNames("store", () -> build(rows, "id", null, "s", counts.spec()));
    assertNames("name", () -> build(rows, "id", store, null, counts.spec()));
    assertNames("spec", () -> build(rows, "id", store, "s", null));
    assertNames("dataset", () -> shardedBloom(null, "id", ring(), shards, 9, 0.1));
    assertNames("column", () -> shardedBloom(rows, (String) null, ring(), shards, 9, 0.1));
    assertNames("ring", () -> shardedBloom(rows, "id", null, shards, 9, 0.1));
    assertNames("directory", () -> shardedBloom(rows, "id", ring(), null, 9, 0.1));
    assertNames("spark", () -> mightContain(null, filter, col("id")));
    assertNames("filter", () -> mightContain(spark, (MembershipFilter) null, col("id")));
    assertNames("filter", () -> mightContain(spark, (ImmutableFilter) null, col("id")));
    assertNames("key", () -> mightContain(spark, filter, (Column) null));
    assertNames("sketch", () -> estimate(spark, null, col("id")));
    assertNames("key", () -> estimate(spark, counts, (Column) null));
    assertNames("parts", () -> estimate(spark, counts, (List<Column>) null));
  }

  private static void assertNames(String parameter, ThrowingCallable call) {
    assertThatNullPointerException().isThrownBy(call).withMessage(parameter);
  }

  private static HashRingSpec ring() {
    return HashRingSpec.of(List.of("a"));
  }

  private static Dataset<Row> orders(long count) {
    return ids(count, 2).selectExpr("'acme' tenant", "id");
  }
}
