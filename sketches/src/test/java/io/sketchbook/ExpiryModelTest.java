package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Holds an expiring filter against a map of last adds, while the clock steps either way. */
class ExpiryModelTest {
  private static final int KEYS = 8;

  /** Divisible by every number of generations. */
  private static final long WINDOW = 840;

  enum Action {
    ADD,
    ADD_IN_BATCH,
    ONLY_QUERY
  }

  record Move(long clockStep, Action action, int key) {}

  private long clock;

  @Provide
  Arbitrary<List<Move>> moves() {
    Arbitrary<Long> steps =
        Arbitraries.oneOf(
            Arbitraries.longs().between(-1, 1),
            Arbitraries.longs().between(0, WINDOW / 2),
            Arbitraries.longs().between(-2, 8).map(eighths -> eighths * WINDOW / 8),
            Arbitraries.longs().between(-2 * WINDOW, 12 * WINDOW));
    return Combinators.combine(
            steps, Arbitraries.of(Action.class), Arbitraries.integers().between(0, KEYS - 1))
        .as(Move::new)
        .list()
        .ofMinSize(30)
        .ofMaxSize(150);
  }

  @Property(tries = 50, seed = "1")
  void aKeyIsHeldForAWindowAndGoneOneSpanLater(
      @ForAll @IntRange(min = 1, max = 8) int generations, @ForAll("moves") List<Move> moves)
      throws IOException {
    Path directory = Files.createTempDirectory("expiry");
    ExpiringBloomSpec spec = ExpiringBloomSpec.of(100, 1e-9, Duration.ofMillis(WINDOW));
    try (SketchStore store =
        SketchStore.builder(directory).clock(() -> Instant.ofEpochMilli(clock)).open()) {
      play(moves, store.openOrCreate("recent", spec.withGenerations(generations)));
    } finally {
      try (Stream<Path> paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private void play(List<Move> moves, ExpiringBloomFilter filter) {
    long lifetime = WINDOW + WINDOW / filter.spec().generations();
    Map<Integer, Long> lastAdds = new HashMap<>();
    long writersTime = 0;
    clock = 1000 * WINDOW;
    for (Move move : moves) {
      clock += move.clockStep();
      long now = Math.max(clock, writersTime);
      boolean[] found = new boolean[KEYS];
      filter.mightContainAll(Keys.batch(filter, 0, KEYS), found);
      for (int key = 0; key < KEYS; key++) {
        long age = now - lastAdds.getOrDefault(key, 0L);
        assertThat(filter.mightContain(key)).isEqualTo(found[key]);
        if (age <= WINDOW || age >= lifetime) {
          assertThat(found[key]).as("key %d at age %d", key, age).isEqualTo(age <= WINDOW);
        }
      }
      if (move.action() != Action.ONLY_QUERY) {
        int key = move.key();
        boolean won =
            move.action() == Action.ADD ? filter.add(key) : Keys.add(filter, key, key + 1) == 1;
        assertThat(won).isNotEqualTo(found[key]);
        writersTime = now;
        lastAdds.put(key, now);
      }
    }
  }
}
