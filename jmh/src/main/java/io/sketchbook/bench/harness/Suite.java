package io.sketchbook.bench.harness;

import java.util.List;

/** Declares comparisons. A trial that several of them share runs once. */
public interface Suite {
  /** The least that sketches can be shrunk to. */
  long MIN_KEYS = 100_000;

  /** Returns the comparisons, with their sketches shrunk to about {@code maxKeys} if larger. */
  List<Comparison> comparisons(long maxKeys);

  default List<Experiment> experiments() {
    return List.of();
  }

  /** Returns Markdown that says what had to be left out. */
  default String omissions() {
    return "";
  }

  /** Charts the trials that ran. An experiment charts its own figures. */
  default void chart(Lab lab, Results results) {}
}
