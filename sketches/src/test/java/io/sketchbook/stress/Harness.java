package io.sketchbook.stress;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Plays rounds of each kind in turn on one store, disturbs the workers all the while, and audits
 * each round.
 *
 * <p>A disturbance stops a worker wherever it happens to be, and looks where that is. Most end with
 * the worker going on. Kills go by preference to the phases that have had few.
 */
final class Harness {
  /** A run goes on until every kind has had a round, and both numbers are reached. */
  record Plan(long seed, List<Kind> kinds, long kills, long operations) {}

  private final Plan plan;
  private final Path directory;
  private final Ledger ledger;
  private final Crew crew;
  private final Tally tally;
  private final SplittableRandom random;

  private Harness(Plan plan, Path directory, Ledger ledger, Crew crew) {
    this.plan = plan;
    this.directory = directory;
    this.ledger = ledger;
    this.crew = crew;
    tally = new Tally(ledger);
    random = new SplittableRandom(plan.seed);
  }

  static Tally run(Plan plan, Path directory, Launcher launcher) throws IOException {
    System.out.println(plan);
    // A reader cannot open a store that has no directory yet.
    Files.createDirectory(directory.resolve(Seat.STORE));
    Ledger ledger = new Ledger(directory);
    try (Crew crew = new Crew(ledger, launcher)) {
      return new Harness(plan, directory, ledger, crew).playAll();
    }
  }

  private Tally playAll() throws IOException {
    // Apart from the disturbances' numbers, of which timing decides how many are drawn.
    SplittableRandom roundSeeds = random.split();
    crew.await("the reader to start", () -> ledger.threadId.get(Crew.READER) != 0);
    while (tally.rounds < plan.kinds.size()
        || tally.kills() < plan.kills
        || tally.operations() < plan.operations) {
      Kind kind = plan.kinds.get((int) (tally.rounds++ % plan.kinds.size()));
      try {
        play(kind, roundSeeds.nextLong());
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(kind + " after " + tally.summary() + ": " + e.getMessage(), e);
      }
      if (tally.rounds % 120 == 0) {
        System.out.println(tally.summary());
      }
    }
    System.out.println(tally);
    return tally;
  }

  private void play(Kind kind, long seed) throws IOException {
    crew.await("writers to start", () -> crew.writersUp() >= (areKillsDue() ? 3 : 2));
    ledger.begin(tally.rounds, kind, seed);
    disturbWhile("the writers to finish", ledger::hasStepsLeft);
    ledger.round.set(0, 0);
    disturbWhile("the workers to close the store", () -> ledger.playing.sum() > 0);
    crew.requireAlive();
    Audit.run(ledger, directory);
  }

  private void disturbWhile(String what, Crew.Condition running) throws IOException {
    crew.await(
        what,
        () -> {
          int seat = random.nextInt(Crew.AUDITOR);
          // Locks are held too briefly for chance alone to find them often.
          if (ledger.playing.get(seat) != 0
              && (random.nextInt(4) == 0 || !crew.locksOf(seat).isEmpty())) {
            disturb(seat);
          }
          return !running.holds();
        });
  }

  private void disturb(int seat) throws IOException {
    crew.stop(seat);
    Set<Phase.Lock> locks = crew.locksOf(seat);
    Phase phase = ledger.phaseOf(seat).confirmedBy(locks, ledger.kind());
    if (shouldKill(seat, phase)) {
      tally.countKill(phase);
      crew.killAndRestart(seat);
      return;
    }
    tally.countPause(phase);
    if (phase.holdsUpNobody(locks)) {
      awaitOthers(phase);
    } else {
      LockSupport.parkNanos(random.nextLong(1_000_000));
    }
    crew.resume(seat);
  }

  private void awaitOthers(Phase phase) throws IOException {
    // A caller must now and then sleep through a set's whole rebuild, or a lap of a ring of slices.
    boolean isLong =
        phase == Phase.UPDATE && (ledger.kind().isFingerprintSet() || ledger.kind().isSliding());
    int most = ledger.kind().steps / (isLong && random.nextBoolean() ? 2 : 64);
    long goal = ledger.steps.get(0) + Crew.WRITERS + random.nextInt(1 + most);
    crew.await(
        "others to go on past a worker paused in " + phase,
        () -> ledger.steps.get(0) >= goal || !ledger.hasStepsLeft());
  }

  /** Always leaves two writers, so that one can go on while the other is paused. */
  private boolean shouldKill(int seat, Phase phase) {
    boolean neglected = tally.kills(phase) <= tally.kills() / 8;
    int odds = (neglected ? 1 : 4) * (Crew.isLongLived(seat) ? 128 : 1);
    return areKillsDue() && crew.writersUp() > 2 && random.nextInt(odds) == 0;
  }

  /** Spreads the kills over the operations. */
  private boolean areKillsDue() {
    return tally.kills() < plan.kills
        && tally.kills() * plan.operations <= tally.operations() * plan.kills;
  }
}
