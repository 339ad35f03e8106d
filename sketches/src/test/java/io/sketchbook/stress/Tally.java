package io.sketchbook.stress;

import java.util.EnumMap;
import java.util.Map;

/** What a run has done so far. The audits' operations are not counted. */
final class Tally {
  private final Ledger ledger;
  private final long start = System.nanoTime();
  private final Map<Phase, Long> kills = new EnumMap<>(Phase.class);
  private final Map<Phase, Long> pauses = new EnumMap<>(Phase.class);
  long rounds;

  Tally(Ledger ledger) {
    this.ledger = ledger;
  }

  void countKill(Phase phase) {
    kills.merge(phase, 1L, Long::sum);
  }

  void countPause(Phase phase) {
    pauses.merge(phase, 1L, Long::sum);
  }

  long kills() {
    return sum(kills);
  }

  long kills(Phase phase) {
    return kills.getOrDefault(phase, 0L);
  }

  long pauses(Phase phase) {
    return pauses.getOrDefault(phase, 0L);
  }

  long operations() {
    return ofWorkers(ledger.updates) + ofWorkers(ledger.queries);
  }

  String summary() {
    return String.format(
        "%,d s: %,d rounds, %,d kills, %,d pauses, %,d updates, %,d queries",
        (System.nanoTime() - start) / 1_000_000_000,
        rounds,
        kills(),
        sum(pauses),
        ofWorkers(ledger.updates),
        ofWorkers(ledger.queries));
  }

  @Override
  public String toString() {
    StringBuilder table = new StringBuilder(summary());
    for (Phase phase : Phase.values()) {
      table.append(
          String.format("%n%-16s %,5d kills %,7d pauses", phase, kills(phase), pauses(phase)));
    }
    return table.toString();
  }

  private static long sum(Map<Phase, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  private static long ofWorkers(Ledger.Column counter) {
    return counter.sum() - counter.get(Crew.AUDITOR);
  }
}
