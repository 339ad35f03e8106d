package io.sketchbook.internal.clock;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.support.SettableClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterTry;

/**
 * Holds all three sliding kinds against a list of their adds and the true times of those. Two
 * stores write and a third only reads, while the machine's clock is set years ahead and behind.
 */
@Tag("slow")
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class SlidingModelTest {
  private static final int READER = 2;
  private static final int K = 5;
  private static final List<String> KEYS = IntStream.range(0, 40).mapToObj(i -> "k" + i).toList();
  private static final HyperLogLogSpec DISTINCT = HyperLogLogSpec.of(5).withSeed(1);

  /** So narrow that most keys share counters, and so err as only the plain kind does. */
  private static final CountMinSpec COUNTS = CountMinSpec.ofSize(16, 2).withSeed(2);

  private static final TopKSpec TOP = TopKSpec.of(K).withCounters(500, 4).withMaxKeyLength(8);

  enum Action {
    ADD,
    ADD_A_BATCH,
    QUERY,
    REOPEN,
    SET_THE_CLOCK,
    FALL_SILENT
  }

  record Ring(long windowMillis, int slices) {
    long sliceMillis() {
      return (windowMillis + slices - 1) / slices;
    }
  }

  /** Some thousandths of the window pass, and one of the stores acts. */
  record Move(int pause, int store, Action action, int number) {}

  private record Add(long time, String key, long count) {}

  private record Client(
      SketchStore store, SlidingHyperLogLog distinct, SlidingCountMin counts, SlidingTopK top) {}

  private final Client[] clients = new Client[READER + 1];
  private final List<Add> adds = new ArrayList<>();
  private SketchStore scratch;
  private SettableClock clock;
  private Ring ring;

  @AfterTry
  void closeStores() {
    List.of(clients).forEach(client -> client.store.close());
    scratch.close();
    adds.clear();
  }

  @Property(tries = 12, seed = "1")
  void answersAreThoseOfPlainSketchesOfTheSpan(
      @ForAll("rings") Ring chosen, @ForAll("moves") List<Move> moves) {
    ring = chosen;
    clock = new SettableClock();
    scratch = SketchStore.temporary();
    IntStream.rangeClosed(0, READER).forEach(this::open);
    for (Move move : moves) {
      clock.pass(Duration.ofMillis(ring.windowMillis * move.pause / 1000));
      make(move);
    }
    List.of(clients).forEach(client -> check(client, ring.windowMillis));
  }

  @Tag("stress")
  @Property(tries = 100, seed = "2")
  void theSameForLonger(@ForAll("rings") Ring chosen, @ForAll("moves") List<Move> moves) {
    answersAreThoseOfPlainSketchesOfTheSpan(chosen, moves);
  }

  @Provide
  Arbitrary<Ring> rings() {
    return Arbitraries.of(
        new Ring(10, 10),
        new Ring(11, 7),
        new Ring(1000, 1),
        new Ring(60_000, 10),
        new Ring(100_003, 3),
        new Ring(3_600_000, 60));
  }

  @Provide
  Arbitrary<List<Move>> moves() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(2, Arbitraries.of(Action.ADD, Action.ADD_A_BATCH, Action.QUERY)),
            Tuple.of(1, Arbitraries.of(Action.class)));
    return Combinators.combine(upTo(200), upTo(READER), actions, upTo(1 << 30))
        .as(Move::new)
        .list()
        .ofSize(60);
  }

  private static Arbitrary<Integer> upTo(int most) {
    return Arbitraries.integers().between(0, most).withDistribution(RandomDistribution.uniform());
  }

  private void make(Move move) {
    switch (move.action) {
      case ADD, ADD_A_BATCH -> add(clients[move.store % READER], move);
      case QUERY -> check(clients[move.store], 1 + move.number % ring.windowMillis);
      case REOPEN -> {
        clients[move.store].store.close();
        open(move.store);
      }
      case SET_THE_CLOCK -> {
        // The first add aligns the slices with the clock, which the model takes to be right then.
        long sign = adds.isEmpty() ? 0 : move.number % 3 - 1;
        clock.setOffBy(Duration.ofDays(4000).plusMillis(777).multipliedBy(sign));
      }
      case FALL_SILENT -> clock.pass(Duration.ofDays(3));
    }
  }

  private void add(Client client, Move move) {
    boolean isBatch = move.action == Action.ADD_A_BATCH;
    long count = isBatch ? 1 : 1 + move.number % 100;
    KeyBatch batch = client.top.newBatch(12);
    for (int i = 0; i <= move.number % 12; i++) {
      String key = KEYS.get((move.number >> i) % KEYS.size());
      adds.add(new Add(clock.trueMillis(), key, count));
      batch.add(key);
      if (!isBatch) {
        client.distinct.add(key);
        long exact = exact(startOfCover(ring.windowMillis)).get(key);
        assertThat(client.counts.add(key, count)).isGreaterThanOrEqualTo(exact);
        assertThat(client.top.add(key, count)).isEqualTo(exact);
      }
    }
    if (isBatch) {
      client.distinct.addAll(batch);
      client.counts.addAll(batch);
      client.top.addAll(batch);
    }
  }

  private void check(Client client, long spanMillis) {
    Duration span = Duration.ofMillis(spanMillis);
    Map<String, Long> exact = exact(startOfCover(spanMillis));
    HyperLogLog distinct = scratch.openOrCreate("plain-distinct", DISTINCT);
    CountMin counts = scratch.openOrCreate("plain-counts", COUNTS);
    exact.keySet().forEach(distinct::add);
    exact.forEach(counts::add);

    assertThat(client.distinct.bounds(span)).isEqualTo(distinct.bounds());
    assertThat(client.counts.total(span)).isEqualTo(counts.total());
    KeyBatch batch = counts.newBatch(KEYS.size());
    KEYS.forEach(batch::add);
    long[] estimates = new long[KEYS.size()];
    client.counts.estimateAll(batch, estimates, span);
    assertThat(estimates)
        .isEqualTo(KEYS.stream().mapToLong(counts::estimate).toArray())
        .isEqualTo(KEYS.stream().mapToLong(key -> client.counts.estimate(key, span)).toArray());
    assertThat(exact(clock.trueMillis() - spanMillis))
        .allSatisfy(
            (key, count) -> assertThat(estimates[KEYS.indexOf(key)]).isGreaterThanOrEqualTo(count));
    assertThat(client.top.top(span)).hasToString(leaders(exact).toString());
    if (spanMillis == ring.windowMillis) {
      assertThat(client.distinct.bounds()).isEqualTo(distinct.bounds());
      assertThat(client.counts.total()).isEqualTo(counts.total());
      assertThat(client.top.top()).isEqualTo(client.top.top(span));
    }
    List.of(distinct.name(), counts.name()).forEach(scratch::delete);
  }

  /** Returns the start of the slice in which a span begins. The whole window has whole slices. */
  private long startOfCover(long spanMillis) {
    long slice = ring.sliceMillis();
    long back =
        spanMillis == ring.windowMillis ? (spanMillis + slice - 1) / slice * slice : spanMillis;
    return (clock.trueMillis() - back) / slice * slice;
  }

  private Map<String, Long> exact(long since) {
    Map<String, Long> counts = new TreeMap<>();
    adds.stream()
        .filter(add -> add.time >= since)
        .forEach(add -> counts.merge(add.key, add.count, Long::sum));
    return counts;
  }

  private static List<Map.Entry<String, Long>> leaders(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(K)
        .toList();
  }

  private void open(int number) {
    SketchStore.Builder builder = SketchStore.builder(scratch.directory()).clock(clock);
    SketchStore store = (number == READER ? builder.readOnly() : builder).open();
    Duration window = Duration.ofMillis(ring.windowMillis);
    clients[number] =
        new Client(
            store,
            store.openOrCreate("distinct", DISTINCT.sliding(window).withSlices(ring.slices)),
            store.openOrCreate("counts", COUNTS.sliding(window).withSlices(ring.slices)),
            store.openOrCreate("top", TOP.sliding(window).withSlices(ring.slices)));
  }
}
