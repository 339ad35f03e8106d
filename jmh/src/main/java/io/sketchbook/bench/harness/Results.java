package io.sketchbook.bench.harness;

import java.util.Map;

/**
 * The nanoseconds and allocated bytes a key of each trial that ran, and the figures of their
 * fixtures.
 */
public record Results(
    Map<Trial, Double> nanos,
    Map<Trial, Double> bytes,
    Map<Fixture, Map<String, String>> figures) {}
