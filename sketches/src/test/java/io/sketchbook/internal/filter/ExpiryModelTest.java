package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.internal.clock.WallClock;
import io.sketchbook.support.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Holds an expiring filter against the true times of its adds, whatever its clocks show. */
@PropertyDefaults(tries = 40, shrinking = ShrinkingMode.OFF)
class ExpiryModelTest {
  private static final int KEYS = 8;

  /** Divisible by every number of generations. */
  private static final long WINDOW = 840_000;

  private static final long YEAR = Duration.ofDays(365).toMillis();

  private static final long UNBOUNDED = Long.MAX_VALUE;

  enum Action {
    ADD,
    ADD_IN_BATCH,
    ONLY_QUERY
  }

  /** Time passes, the clock may be set, and one of two processes acts. */
  record Move(long pause, long clockStep, int process, Action action, int key) {}

  /** Like the system's clock, it knows by how much it has been set. */
  private final class SystemLikeClock implements WallClock {
    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(trueTime + clockError);
    }

    @Override
    public int timer() {
      return 1;
    }

    @Override
    public long origin() {
      return clockError;
    }
  }

  private final List<SketchStore> stores = new ArrayList<>();
  private final long[] lastAdds = new long[KEYS];
  private Path directory;
  private long trueTime;
  private long clockError;

  @BeforeTry
  void begin() throws IOException {
    directory = Files.createTempDirectory("expiry");
    trueTime = 1000 * YEAR;
    clockError = 0;
    Arrays.fill(lastAdds, 0);
  }

  @AfterTry
  void end() throws IOException {
    stores.forEach(SketchStore::close);
    stores.clear();
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Provide
  Arbitrary<List<Move>> moves() {
    Arbitrary<Long> pauses =
        Arbitraries.oneOf(
            Arbitraries.longs().between(0, 1),
            Arbitraries.longs().between(0, WINDOW / 16),
            Arbitraries.longs().between(0, WINDOW / 2),
            Arbitraries.longs().between(0, 8).map(eighths -> eighths * WINDOW / 8),
            Arbitraries.longs().between(0, 4 * WINDOW));
    Arbitrary<Long> steps =
        Arbitraries.oneOf(
            Arbitraries.just(0L),
            Arbitraries.just(0L),
            Arbitraries.longs().between(-1000, 1000).map(step -> step * 3000),
            Arbitraries.of(0L, YEAR, -YEAR));
    return Combinators.combine(
            pauses,
            steps,
            Arbitraries.integers().between(0, 1),
            Arbitraries.of(Action.class),
            Arbitraries.integers().between(0, KEYS - 1))
        .as(Move::new)
        .list()
        .ofMinSize(30)
        .ofMaxSize(150);
  }

  @Tag("slow")
  @Property(seed = "1")
  void underASteadyClockAKeyIsHeldForAWindowAndGoneOneSpanLater(
      @ForAll @IntRange(min = 1, max = 8) int generations, @ForAll("moves") List<Move> moves) {
    var processes = List.of(open(generations, offBy(0)), open(generations, offBy(0)));
    for (Move move : moves) {
      trueTime += move.pause();
      play(move, processes.get(move.process()), WINDOW + WINDOW / generations);
    }
  }

  @Tag("slow")
  @Property(seed = "2")
  void howeverTheSystemsClockIsSetAKeyIsHeldForItsTrueWindowAndThenGoes(
      @ForAll @IntRange(min = 1, max = 8) int generations, @ForAll("moves") List<Move> moves) {
    InstantSource clock = new SystemLikeClock();
    var processes = List.of(open(generations, clock), open(generations, clock));
    long span = WINDOW / generations;
    Map<Long, Long> spansSeen = new HashMap<>(Map.of(trueTime / span, 0L));
    for (Move move : moves) {
      trueTime += move.pause();
      clockError += move.clockStep();
      // A process checks the clock once a span, so no step may lead back into a span already seen.
      while (spansSeen.getOrDefault((trueTime + clockError) / span, clockError) > clockError) {
        clockError -= span;
      }
      spansSeen.merge((trueTime + clockError) / span, clockError, Math::max);
      boolean isNewProcess = move.key() == 0;
      play(
          move, isNewProcess ? open(generations, clock) : processes.get(move.process()), UNBOUNDED);
    }
    assertAllKeysGo(processes, generations + 3);
  }

  @Tag("slow")
  @Property(seed = "3")
  void processesWhoseClocksDisagreeForGoodBothHoldAKeyForItsWindow(
      @ForAll @IntRange(min = 1, max = 8) int generations,
      @ForAll @IntRange(max = (int) WINDOW) int phase,
      @ForAll("moves") List<Move> moves) {
    var processes = List.of(open(generations, offBy(0)), open(generations, offBy(YEAR + phase)));
    for (Move move : moves) {
      trueTime += move.pause();
      play(move, processes.get(move.process()), UNBOUNDED);
    }
    assertAllKeysGo(processes, 2 * (generations + 2));
  }

  private InstantSource offBy(long error) {
    return () -> Instant.ofEpochMilli(trueTime + error);
  }

  private ExpiringBloomFilter open(int generations, InstantSource clock) {
    SketchStore store = SketchStore.builder(directory).clock(clock).open();
    stores.add(store);
    ExpiringBloomSpec spec = ExpiringBloomSpec.of(100, 1e-9, Duration.ofMillis(WINDOW));
    ExpiringBloomFilter filter = store.openOrCreate("recent", spec.withGenerations(generations));
    assertThat(filter.mightContain(-2)).isFalse();
    return filter;
  }

  private void play(Move move, ExpiringBloomFilter filter, long lifetime) {
    boolean[] found = new boolean[KEYS];
    filter.mightContainAll(Keys.batch(filter, 0, KEYS), found);
    for (int key = 0; key < KEYS; key++) {
      long age = trueTime - lastAdds[key];
      assertThat(filter.mightContain(key)).isEqualTo(found[key]);
      if (age <= WINDOW || age >= lifetime) {
        assertThat(found[key]).as("key %d at age %d", key, age).isEqualTo(age <= WINDOW);
      }
    }
    if (move.action() != Action.ONLY_QUERY) {
      int key = move.key();
      boolean won =
          move.action() == Action.ADD ? filter.add(key) : Keys.add(filter, key, key + 1) == 1;
      // Under a wrong clock, an add may expire or revive a key whose window is over.
      if (trueTime - lastAdds[key] <= WINDOW || lifetime != UNBOUNDED) {
        assertThat(won).isNotEqualTo(found[key]);
      }
      lastAdds[key] = trueTime;
    }
  }

  /** Lets that many spans pass, while all processes go on adding another key. */
  private void assertAllKeysGo(List<ExpiringBloomFilter> processes, int spans) {
    long span = WINDOW / processes.get(0).spec().generations();
    for (long end = trueTime + spans * span; trueTime <= end; trueTime += span / 8) {
      processes.forEach(filter -> filter.add(-1));
    }
    assertThat(processes).allMatch(filter -> Keys.found(filter, 0, KEYS) == 0);
  }
}
