package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import org.jspecify.annotations.Nullable;

/** The cells of a {@link CountMin}. */
final class CountMinCells extends FrequencyCells {
  private final boolean conservative;

  CountMinCells(SketchFile file, CountMinLayout layout) {
    super(file, new CountMinSpec(layout), layout);
    conservative = layout.conservative();
  }

  @Override
  long add(long hash, long count, @Nullable Object key, long offset, long length) {
    return rows.add(hash, count);
  }

  @Override
  void addAll(KeyBatch batch) {
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      rows.addAll(batch.chunk(from).combine());
    }
  }

  @Override
  Runnable planMerge(Cells source) {
    Mergeability check = Mergeability.require(this, source, "width", "depth").distinctFiles();
    if (conservative) {
      throw check.refusal(
          "the target updates conservatively, and could then under-count; merge into a plain one");
    }
    return () -> rows.merge(((CountMinCells) source).rows);
  }
}
