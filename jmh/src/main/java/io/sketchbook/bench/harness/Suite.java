package io.sketchbook.bench.harness;

import java.util.List;

/** Declares comparisons. A trial that several of them share runs once. */
public interface Suite {
  /** The least that sketches can be shrunk to. */
  long MIN_KEYS = 100_000;

  /** Returns the comparisons, with their sketches shrunk to about {@code maxKeys} if larger. */
  List<Comparison> comparisons(long maxKeys);
}
