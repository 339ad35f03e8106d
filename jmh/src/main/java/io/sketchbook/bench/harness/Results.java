package io.sketchbook.bench.harness;

import java.util.Map;

/** The nanoseconds of each trial that ran, and the figures of their fixtures. */
public record Results(Map<Trial, Double> nanos, Map<Fixture, Map<String, String>> figures) {}
