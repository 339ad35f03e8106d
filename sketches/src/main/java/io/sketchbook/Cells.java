package io.sketchbook;

/**
 * The algorithm of one kind of sketch, over one mapped file. Cells see only hashes, and know
 * nothing of closing or replacement: that is the business of {@link Sketch}.
 */
abstract class Cells {
  final SketchFile file;

  Cells(SketchFile file) {
    this.file = file;
  }

  long byteSize() {
    return file.layout.byteSize();
  }

  /** Throws if these cells cannot take in the source, and otherwise returns the merge to run. */
  Runnable planMerge(Cells source) {
    throw Mergeability.require(this, source)
        .refusal("a " + file.layout.kind().label() + " cannot be merged");
  }
}
