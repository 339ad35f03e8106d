package io.sketchbook.internal.distinct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sketchbook.Bounds;
import io.sketchbook.DistinctCounts;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Visits;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A group's estimate has the stated error, and depends on nothing but its keys. */
@Tag("slow")
class KeyedAccuracyTest extends StoreFixture {
  private static final int VISITS = 30_000;

  @Test
  void everyPrecisionCountsSmallGroupsExactlyInItsFirstExtent() {
    for (int precision = 3; precision <= 24; precision++) {
      KeyedHyperLogLog sketch = store.keyedHyperLogLog("p" + precision, precision);
      LongStream.range(0, 16).forEach(key -> sketch.add("page", key));
      assertThat(sketch.top(2)).hasToString("[page=16]");
      assertThat(sketch.sizeInBytes()).isEqualTo(sketch.spec().sizeInBytes());
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "14, 0", "14, 9", "18, 0"})
  void aLargeGroupHasTheBoundsOfAPlainHyperLogLog(int precision, long seed) {
    KeyedHyperLogLog keyed =
        store.openOrCreate("keyed", KeyedHyperLogLogSpec.of(precision).withSeed(seed));
    HyperLogLog plain = store.openOrCreate("plain", HyperLogLogSpec.of(precision).withSeed(seed));
    long added = 0;
    for (long keys = Tokens.limit(precision) + 10L; keys < 300_000; keys *= 2) {
      Keys.add(plain, added, keys);
      for (; added < keys; added++) {
        keyed.add("page", added);
      }
      assertThat(keyed.bounds("page")).isEqualTo(plain.bounds());
    }
  }

  /** The sizes lie around the change of estimator, at 256 keys, and the coming of registers. */
  @Test
  void thereIsNoBumpOrBiasWhereAGroupChangesForm() {
    int groups = 200;
    KeyedHyperLogLog sketch = store.keyedHyperLogLog("forms", 12);
    double error = sketch.spec().standardError();
    long added = 0;
    for (long size : new long[] {128, 256, 257, 300, 400, 512, 700, 1024, 1500, 2048, 4096}) {
      for (; added < size * groups; added++) {
        sketch.add(added % groups, added);
      }
      List<Bounds> bounds = LongStream.range(0, groups).mapToObj(sketch::bounds).toList();
      double[] errors =
          bounds.stream().mapToDouble(b -> b.estimate() / (double) size - 1).toArray();
      assertThat(Arrays.stream(errors).sum() / groups)
          .as("the bias at %d", size)
          .isCloseTo(0, within(4 * error / Math.sqrt(groups)));
      assertThat(Math.sqrt(Arrays.stream(errors).map(e -> e * e).sum() / groups))
          .as("the error at %d", size)
          .isLessThan(error * (1 + 4 / Math.sqrt(2.0 * groups)));
      assertThat(bounds.stream().filter(b -> size < b.lower() || size > b.upper()).count())
          .as("the bounds that miss %d", size)
          .isLessThanOrEqualTo(Keys.atMostByChance(0.05 * groups));
    }
  }

  /** Some 300 pairs of these keys share a token, which the estimate must make up for. */
  @Test
  void aGroupOfVeryManyTokensHasNoBias() {
    KeyedHyperLogLog sketch = store.keyedHyperLogLog("fine", 23);
    LongStream.range(0, 350_000).forEach(key -> sketch.add(0, key));
    assertThat(sketch.estimate(0)).isCloseTo(350_000, within(4 * Math.round(Math.sqrt(300))));
  }

  @Test
  void theOrderOfAddsDoesNotMatter() {
    KeyedHyperLogLog backwards = open("backwards");
    for (long end = VISITS; end > 0; end -= 10) {
      Visits.add(backwards, end - 10, Math.min(VISITS, end + 25));
    }
    Visits.assertAlike(backwards, inOrder());
  }

  @Test
  void racingThreadsGiveTheEstimatesOfOne() throws Exception {
    KeyedHyperLogLog shared = open("shared");
    Threads.run(4, thread -> Racer.addShare(shared, thread));
    Visits.assertAlike(shared, inOrder());
  }

  @Test
  void racingProcessesGiveTheEstimatesOfOne() throws Exception {
    KeyedHyperLogLog shared = open("shared");
    try (ChildJvms children = new ChildJvms()) {
      for (int racer = 0; racer < 4; racer++) {
        children.start(Racer.class, directory, racer);
      }
      children.race();
    }
    Visits.assertAlike(shared, inOrder());
  }

  @Test
  void overlappingSketchesMergeInAnyOrderTwiceAndAcrossPrecisions() {
    List<KeyedHyperLogLog> parts = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      KeyedHyperLogLog part = store.keyedHyperLogLog("part " + i, Visits.SPEC.precision() + i);
      parts.add(Visits.add(part, i * 6000L, i * 6000L + 12_000));
    }
    KeyedHyperLogLog whole = inOrder();
    Visits.assertAlike(DistinctCounts.unionOf(parts), whole);
    for (int order = 0; order < 2; order++) {
      Collections.reverse(parts);
      KeyedHyperLogLog merged = open("merged " + order);
      parts.forEach(merged::merge);
      merged.merge(parts.get(0));
      merged.merge(merged);
      Visits.assertAlike(merged, whole);
    }
  }

  private KeyedHyperLogLog open(String name) {
    return store.openOrCreate(name, Visits.SPEC);
  }

  private KeyedHyperLogLog inOrder() {
    return Visits.add(open("in order"), 0, VISITS);
  }

  static final class Racer {
    public static void main(String[] args) throws IOException {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        KeyedHyperLogLog shared = store.open("shared", KeyedHyperLogLog.class);
        ChildJvm.awaitGo();
        addShare(shared, Integer.parseInt(args[1]));
      }
      System.out.println("done");
    }

    static void addShare(KeyedHyperLogLog sketch, int racer) {
      long from = racer * (VISITS / 4L);
      if (racer % 2 == 0) {
        Visits.add(sketch, from, from + VISITS / 4);
      } else {
        Visits.addInBatches(sketch, from, from + VISITS / 4);
      }
    }
  }
}
