package io.sketchbook;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.CountingLayout;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.RingLayout;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.TopKLayout;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.function.Consumer;

/**
 * The algorithm of one kind of sketch, over one mapped file. Cells see only hashes, and know
 * nothing of closing or replacement: that is the business of {@link Sketch}.
 */
abstract class Cells {
  final SketchFile file;
  final SketchSpec<?> spec;

  Cells(SketchFile file, SketchSpec<?> spec) {
    this.file = file;
    this.spec = spec;
    file.isMergedByCopy = spec.isMergeable() && !spec.mergesIdempotently();
  }

  static Cells of(SketchFile file, InstantSource clock) {
    Layout layout = file.layout;
    return switch (layout.kind()) {
      case BLOOM -> new BloomCells(file, (BloomLayout) layout);
      case SCALABLE_BLOOM -> new ScalableCells(file, (ScalableLayout) layout);
      case COUNTING_BLOOM -> new CountingCells(file, (CountingLayout) layout);
      case EXPIRING_BLOOM -> new ExpiringCells(file, (ExpiringLayout) layout, clock);
      case HYPER_LOG_LOG -> new HyperLogLogCells(file, (HyperLogLogLayout) layout);
      case COUNT_MIN -> new CountMinCells(file, (CountMinLayout) layout);
      case TOP_K -> new TopKCells(file, (TopKLayout) layout);
      case RING -> new RingCells(file, (RingLayout) layout);
    };
  }

  /** Says false for cells that never change, whose file needs no writer's lease and no sync. */
  boolean takesUpdates() {
    return true;
  }

  /** Throws if the cells hold what no update could have written. Most kinds have no such values. */
  void verify() {}

  /** Puts into the header of an image what this kind keeps there beside the state. */
  void describeImage(ByteBuffer header) {}

  /** Readies the cells of an image, which nobody else can see yet, to take a sketch's place. */
  void restore() {
    verify();
  }

  long byteSize() {
    return file.layout.byteSize();
  }

  /** Throws if these cells cannot take in the source, and otherwise returns the merge to run. */
  Runnable planMerge(Cells source) {
    throw Mergeability.require(this, source)
        .refusal("a " + file.layout.kind().label() + " cannot be merged");
  }

  /** Returns a check for each of several sources in turn, which together may be too much. */
  Consumer<Cells> checkOfSources() {
    return this::planMerge;
  }

  /** Takes in the source, with its forms of key and its doubt about lost adds. Returns this. */
  final Cells merge(Cells source) {
    Runnable merge = planMerge(source);
    int forms = (int) source.file.state() & StateWord.KEY_FORMS;
    file.raise(forms | (WriterMark.mayHaveLostAdds(source.file) ? StateWord.LOST_ADDS : 0));
    merge.run();
    return this;
  }

  final IllegalArgumentException notA(Class<?> type) {
    return new IllegalArgumentException(file + " is " + spec + ", not a " + type.getSimpleName());
  }
}
