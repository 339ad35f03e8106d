package io.sketchbook.spark;

import static io.sketchbook.spark.SparkSketches.mightContain;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintSetsTest extends LocalFixture {
  /** A third of these outgrow a new set. */
  private static final int KEYS = 150_000;

  @Test
  void partialSetsThatGrowAreMergedIntoWhatTheNameHolds() {
    store.fingerprintSet("set").add(-1);
    FingerprintSet set =
        new SketchBuild<>(store, "set", FingerprintSetSpec.of())
            .run(KeyColumn.of(ids(KEYS, 3), List.of("id")), new BuildPlan(3, false));
    assertThat(LongStream.range(-1, KEYS).allMatch(set::mightContain)).isTrue();
    Column isKnown = mightContain(spark, set, col("id"));
    assertThat(
            ids(2 * KEYS, 2).where(isKnown).selectExpr("count(*)", "max(id)").head().mkString(" "))
        .isEqualTo(KEYS + " " + (KEYS - 1));
  }

  @Test
  @Tag("stress")
  void keysLiveFromTheEndOfABuildThatTakesLongerThanTheirTimeToLive() {
    Instant[] now = {Instant.parse("2001-01-01T00:00:00Z")};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      FingerprintSetSpec brief = FingerprintSetSpec.of(Duration.ofMillis(40));
      FingerprintSet set = SparkSketches.build(ids(KEYS, 2), "id", timed, "set", brief);
      now[0] = now[0].plusMillis(40);
      assertThat(LongStream.range(0, KEYS).allMatch(set::mightContain)).isTrue();
      now[0] = now[0].plusMillis(2);
      assertThat(LongStream.range(0, KEYS).noneMatch(set::mightContain)).isTrue();
    }
  }

  @Test
  @Tag("stress")
  void keysBeyondTheMaximumSizeLeaveTheStoreAsItWas() {
    FingerprintSetSpec small = FingerprintSetSpec.of().withMaxSize(600_000);
    FingerprintSet set = store.openOrCreate("set", small);
    LongStream.range(-30_000, 0).forEach(set::add);
    assertThatThrownBy(() -> SparkSketches.build(ids(30_000, 2), "id", store, "set", small))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContaining("past its maximum size");
    assertThat(set.approximateCount()).isEqualTo(30_000);
  }

  @Test
  @Tag("stress")
  void theDriverFetchesSetsInPiecesHoweverLargeTheyHaveGrown() throws IOException {
    int keys = 4_000_000;
    SketchBuild<FingerprintSet> build = new SketchBuild<>(store, "set", FingerprintSetSpec.of());
    try (Shuffles shuffles = new Shuffles()) {
      JavaRDD<byte[]> pieces =
          build.pieces(
              KeyColumn.of(ids(keys, 2), List.of("id")), new BuildPlan(2, false), shuffles);
      assertThat(pieces.map(frame -> frame.length).glom().collect())
          .allMatch(frames -> frames.stream().mapToInt(length -> length).sum() < 17 << 20);
      build.fetch(pieces);
    }
    assertThat(LongStream.range(0, keys).allMatch(store.fingerprintSet("set")::mightContain))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2001-01-01T00:00:00Z", "2201-01-01T00:00:00Z"})
  void aColumnKeepsTheAnswersThatASetGaveByItsOwnClock(Instant start) {
    Instant[] now = {start};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      FingerprintSet set = timed.fingerprintSet("recent", Duration.ofHours(1));
      set.add(1);
      now[0] = start.plus(Duration.ofMinutes(60));
      set.add(2);
      Column both = mightContain(spark, set, col("id"));
      int files = spark.sparkContext().listJars().size();
      now[0] = start.plus(Duration.ofMinutes(63));
      Column one = mightContain(spark, set, col("id"));
      now[0] = start.plus(Duration.ofDays(1));
      assertThat(found(mightContain(spark, set, col("id")))).isEmpty();
      assertThat(found(both)).containsExactly(1L, 2L);
      assertThat(found(one)).containsExactly(2L);
      assertThat(spark.sparkContext().listJars().size()).isEqualTo(files);
    }
  }
}
