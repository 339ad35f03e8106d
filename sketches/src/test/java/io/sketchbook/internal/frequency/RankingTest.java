package io.sketchbook.internal.frequency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Internals;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.offheap.Preemption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The top keys of many sketches, nearly all of whose candidates differ. */
@Tag("slow")
class RankingTest {
  private static final int K = 10;
  private static final int MANY = 150;
  private static final TopKSpec SPEC = TopKSpec.of(K).withCounters(512, 2).withMaxKeyLength(16);

  enum Mix {
    ALIKE(i -> SPEC),
    THREE_WIDTHS_AND_TWO_SEEDS(i -> SPEC.withCounters(500 + i % 3, 2).withSeed(i % 2)),
    A_FEW_VERY_WIDE(i -> i % 75 == 0 ? SPEC.withCounters(200_000, 1) : SPEC),
    A_SEED_EACH(SPEC::withSeed);

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final IntFunction<TopKSpec> spec;

    Mix(IntFunction<TopKSpec> spec) {
      this.spec = spec;
    }
  }

  private final List<Preemption> memories = new ArrayList<>();
  private final Map<String, Long> truth = new HashMap<>();

  @ParameterizedTest
  @EnumSource(names = {"ALIKE", "THREE_WIDTHS_AND_TWO_SEEDS", "A_SEED_EACH"})
  void twiceTheSketchesTakeTwiceTheReads(Mix mix) {
    List<Leaders> sketches = withOwnKeys(2 * MANY, mix);
    assertThat((double) readsToRank(sketches) / readsToRank(sketches.subList(0, MANY)))
        .isLessThan(2.3);
  }

  @ParameterizedTest
  @EnumSource
  void keysThatStandOutInSomeSketchesRankAsIfEverySketchWereAskedAboutEveryKey(Mix mix) {
    List<Leaders> sketches = withOwnKeys(MANY, mix);
    SplittableRandom random = new SplittableRandom(1);
    for (int burst = 0; burst < 300; burst++) {
      add(sketches.get(random.nextInt(MANY)), "burst " + random.nextInt(50), random.nextInt(900));
    }
    assertThat(rank(sketches))
        .isEqualTo(askEverySketchAboutEveryKey(sketches))
        .allMatch(entry -> entry.count() >= truth.get(entry.text()));
  }

  /** The steady key is a weak candidate in one sketch, and is only counted in the others. */
  @ParameterizedTest
  @EnumSource(names = {"ALIKE", "THREE_WIDTHS_AND_TWO_SEEDS", "A_FEW_VERY_WIDE"})
  void aSteadyKeyThatStandsOutNowhereComesFirst(Mix mix) {
    List<Leaders> sketches = withOwnKeys(MANY, mix);
    sketches.forEach(sketch -> sketch.rows.add(KeyHash.of("steady"), 15));
    sketches.add(sketch(SPEC));
    add(sketches.get(MANY), "steady", 1);
    assertThat(rank(sketches))
        .isEqualTo(askEverySketchAboutEveryKey(sketches))
        .first()
        .matches(entry -> entry.text().equals("steady") && entry.count() > 15 * MANY);
  }

  @Test
  void sumsStopAtTheLargestCount() {
    List<Leaders> sketches = withOwnKeys(MANY, Mix.ALIKE);
    sketches.forEach(sketch -> add(sketch, "huge", Long.MAX_VALUE / 7));
    assertThat(rank(sketches).get(0)).hasToString("huge=" + Long.MAX_VALUE);
  }

  private List<Leaders> withOwnKeys(int count, Mix mix) {
    SplittableRandom random = new SplittableRandom(0);
    List<Leaders> sketches = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      sketches.add(sketch(mix.spec.apply(i)));
      for (int key = 0; key < 160; key++) {
        add(sketches.get(i), i + "/" + key, 20 + random.nextInt(10));
      }
    }
    return sketches;
  }

  private Leaders sketch(TopKSpec spec) {
    TopKLayout layout = Internals.layoutOf(spec);
    Preemption memory = Preemption.never(layout);
    memories.add(memory);
    return new Leaders(
        memory,
        layout,
        new CountRows(
            memory,
            Header.LENGTH,
            layout.counts(),
            Remix.salt(layout.seed(), Remix.COUNT_ROWS, 0)));
  }

  private void add(Leaders sketch, String key, long count) {
    byte[] bytes = key.getBytes(UTF_8);
    long hash = KeyHash.of(bytes);
    sketch.candidates.offer(hash, sketch.rows.add(hash, count), bytes, 0, bytes.length);
    truth.merge(key, count, CountRows::plus);
  }

  private static List<TopK.Entry> rank(List<Leaders> sketches) {
    return Ranking.top(
        sketches.stream().<Ranking.Source>map(each -> visitor -> visitor.accept(each)).toList(),
        Internals::entry);
  }

  private long readsToRank(List<Leaders> sketches) {
    long before = memories.stream().mapToLong(Preemption::allAccesses).sum();
    assertThat(rank(sketches)).hasSize(K);
    return memories.stream().mapToLong(Preemption::allAccesses).sum() - before;
  }

  private static List<TopK.Entry> askEverySketchAboutEveryKey(List<Leaders> sketches) {
    Map<Long, byte[]> keys = new HashMap<>();
    sketches.forEach(sketch -> keys.putAll(sketch.candidates.all()));
    List<TopK.Entry> entries = new ArrayList<>();
    keys.forEach(
        (hash, key) ->
            entries.add(
                Internals.entry(
                    key, sketches.stream().mapToLong(sketch -> sketch.rows.estimate(hash)).sum())));
    return entries.stream()
        .sorted(
            Comparator.comparingLong(TopK.Entry::count)
                .reversed()
                .thenComparing(TopK.Entry::key, Arrays::compareUnsigned))
        .limit(K)
        .toList();
  }
}
