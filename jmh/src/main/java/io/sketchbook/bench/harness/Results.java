package io.sketchbook.bench.harness;

import java.util.List;
import java.util.Map;

/**
 * The nanoseconds and allocated bytes a key of each trial that ran, and the figures of their
 * fixtures.
 */
public record Results(
    Map<Trial, Double> nanos, Map<Trial, Double> bytes, Map<Fixture, Map<String, String>> figures) {

  /** Returns an entrant's time for each operation on its default mapping, or NaN if it has none. */
  double[] nanos(Entrant entrant, List<String> operations) {
    return operations.stream()
        .map(operation -> entrant.trial(operation, Entrant.MAPPINGS.get(0)))
        .mapToDouble(trial -> nanos.getOrDefault(trial, Double.NaN))
        .toArray();
  }
}
