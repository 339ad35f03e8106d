package io.sketchbook.internal.fingerprint;

import static org.assertj.core.api.Assertions.fail;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.SettableClock;
import io.sketchbook.support.Snapshots;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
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
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Holds a set against the true times of its adds, while two stores make it grow and shrink. */
@Tag("slow")
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class SetModelTest {
  private static final String NAME = "set";
  private static final int KEYS = 150_000;
  private static final long LIFE = 1_000_003;
  private static final long NEVER = 0;
  private static final FingerprintSetSpec EXPIRING = FingerprintSetSpec.of(Duration.ofMillis(LIFE));
  private static final List<FingerprintSetSpec> SPECS =
      List.of(FingerprintSetSpec.of(), EXPIRING, EXPIRING.withoutRenewal());

  enum Action {
    ADD,
    REMOVE,
    QUERY,
    REOPEN,
    SNAPSHOT,
    RESTORE,
    SET_THE_CLOCK
  }

  /** Time passes, and one of two stores acts on a range of keys. */
  record Move(long pause, int store, Action action, int from, int count, boolean batched) {}

  private final SketchStore[] stores = new SketchStore[2];
  private final FingerprintSet[] sets = new FingerprintSet[2];
  private int tries;
  private SettableClock clock;
  private FingerprintSetSpec spec;

  /** When the time to live of each key began. */
  private long[] since;

  private long[] sinceInSnapshot;
  private byte[] snapshot;

  @AfterTry
  void closeStores() {
    stores[1].close();
    stores[0].close();
  }

  @Property(tries = 6, seed = "1")
  @StatisticsReport(onFailureOnly = true)
  void aKeyIsHeldForItsTimeToLiveAndGone5PercentLater(@ForAll("moves") List<Move> moves) {
    play(moves);
  }

  @Tag("stress")
  @Property(tries = 120, seed = "2")
  @StatisticsReport(onFailureOnly = true)
  void soItIsInManyMoreHistories(@ForAll("moves") List<Move> moves) {
    play(moves);
  }

  @Provide
  Arbitrary<List<Move>> moves() {
    Arbitrary<Long> pauses =
        Arbitraries.oneOf(
            upTo(1),
            upTo(LIFE / 16),
            upTo(LIFE / 2),
            Arbitraries.of(0L, LIFE / 2, LIFE, LIFE + LIFE / 20),
            Arbitraries.of(LIFE / 40, 30 * LIFE, 300_000 * LIFE).flatMap(SetModelTest::upTo));
    Arbitrary<Action> actions =
        Arbitraries.oneOf(
            Arbitraries.of(Action.class),
            Arbitraries.of(Action.ADD, Action.ADD, Action.REMOVE, Action.QUERY));
    return Combinators.combine(
            pauses,
            Arbitraries.of(0, 1),
            actions,
            Arbitraries.of(0, 5, 40_000),
            Arbitraries.of(1, 10, 300, 45_000, KEYS - 40_000),
            Arbitraries.of(false, true))
        .as(Move::new)
        .list()
        .ofSize(40);
  }

  private static Arbitrary<Long> upTo(long millis) {
    return Arbitraries.longs().between(0, millis).withDistribution(RandomDistribution.uniform());
  }

  private void play(List<Move> moves) {
    begin(SPECS.get(tries++ % SPECS.size()));
    // A snapshot knows only the wall clock, so a history has either those or a clock that is set.
    boolean setsTheClock = tries % 2 == 0;
    Random errors = new Random(tries);
    for (Move move : moves) {
      clock.pass(Duration.ofMillis(move.pause()));
      long before = sets[0].sizeInBytes();
      switch (move.action()) {
        case ADD, REMOVE, QUERY -> check(move);
        case REOPEN -> {
          stores[1].close();
          openSecondStore();
        }
        case SNAPSHOT -> takeSnapshot(move.store());
        case RESTORE -> {
          if (!setsTheClock) {
            Snapshots.restore(stores[move.store()], NAME, snapshot);
            since = sinceInSnapshot.clone();
          }
        }
        case SET_THE_CLOCK ->
            clock.setOffBy(Duration.ofSeconds(setsTheClock ? errors.nextInt() : 0));
      }
      check(new Move(0, 1 - move.store(), Action.QUERY, 0, 20, move.batched()));
      if (move.action() != Action.RESTORE) {
        Statistics.collect(Long.signum(sets[0].sizeInBytes() - before));
      }
    }
    check(new Move(0, 1, Action.QUERY, 0, KEYS, true));
    Statistics.coverage(
        growth -> {
          growth.check(1).count(count -> count > 0);
          growth.check(-1).count(count -> count > 0);
        });
  }

  private void begin(FingerprintSetSpec spec) {
    this.spec = spec;
    clock = new SettableClock();
    since = new long[KEYS];
    stores[0] = SketchStore.temporary(clock);
    sets[0] = stores[0].openOrCreate(NAME, spec);
    openSecondStore();
    takeSnapshot(0);
  }

  private void openSecondStore() {
    stores[1] = SketchStore.builder(stores[0].directory()).clock(clock).open();
    sets[1] = stores[1].openOrCreate(NAME, spec);
  }

  private void takeSnapshot(int store) {
    snapshot = Snapshots.of(stores[store], NAME);
    sinceInSnapshot = since.clone();
  }

  /** Makes the calls, whose results all tell whether a key was held. */
  private void check(Move move) {
    FingerprintSet set = sets[move.store()];
    boolean[] results =
        switch (move.action()) {
          case ADD -> call(move, set::add, set::addAll);
          case REMOVE -> call(move, set::remove, set::removeAll);
          default -> call(move, set::mightContain, set::mightContainAll);
        };
    long now = clock.trueMillis();
    boolean expires = spec.timeToLive().isPresent();
    for (int i = 0; i < results.length; i++) {
      int key = move.from() + i;
      boolean wasHeld = results[i] != (move.action() == Action.ADD);
      long age = expires ? now - since[key] : 0;
      boolean mustBeHeld = since[key] != NEVER && age <= LIFE;
      boolean mayBeHeld = since[key] != NEVER && age < LIFE + LIFE / 20;
      if (wasHeld ? !mayBeHeld : mustBeHeld) {
        fail(
            "%s in %s: key %d, added at %d, held at %d: %s",
            move, spec, key, since[key], now, wasHeld);
      }
      if (move.action() == Action.REMOVE) {
        since[key] = NEVER;
      } else if (move.action() == Action.ADD && (spec.renews() || !wasHeld)) {
        since[key] = now;
      }
    }
  }

  private boolean[] call(Move move, LongPredicate single, BiConsumer<KeyBatch, boolean[]> batched) {
    boolean[] results = new boolean[move.count()];
    if (move.batched()) {
      batched.accept(Keys.batch(sets[0], move.from(), (long) move.from() + move.count()), results);
    } else {
      for (int i = 0; i < results.length; i++) {
        results[i] = single.test((long) move.from() + i);
      }
    }
    return results;
  }
}
