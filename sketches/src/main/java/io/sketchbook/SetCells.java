package io.sketchbook;

/** The cells of a {@link SetSketch}. */
abstract class SetCells extends Cells {
  SetCells(SketchFile file, SketchSpec<?> spec) {
    super(file, spec);
  }

  abstract boolean add(long hash);

  abstract int addAll(KeyBatch batch, boolean[] results);
}
