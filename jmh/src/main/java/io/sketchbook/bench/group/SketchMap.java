package io.sketchbook.bench.group;

/** A peer's sketches on the heap, one for each group. */
interface SketchMap {
  void addAll(String[] groups, String[] keys);

  void clear();
}
