package io.sketchbook.format.internal;

/** What the layouts of all filters share. */
public interface FilterLayout extends Layout {
  FilterTerms terms();

  /**
   * Returns the shape of the table; of the first stage, or of each generation, if there are more.
   */
  Geometry geometry();

  @Override
  default long seed() {
    return terms().seed();
  }
}
