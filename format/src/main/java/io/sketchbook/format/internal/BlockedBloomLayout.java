package io.sketchbook.format.internal;

/** What the layouts of all Bloom filters share. */
public interface BlockedBloomLayout extends FilterLayout {
  /**
   * Returns the shape of the table; of the first stage, or of each generation, if there are more.
   */
  Geometry geometry();
}
