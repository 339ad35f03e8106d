package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import org.jspecify.annotations.Nullable;

/** The cells of a {@link FrequencySketch}. */
abstract class FrequencyCells extends Cells {
  final CountRows rows;

  FrequencyCells(SketchFile file, SketchSpec<?> spec, CountMinLayout counts) {
    super(file, spec);
    rows = new CountRows(file.words, counts);
  }

  /** Counts a key, whose bytes are given as {@link KeptKeys#byteOf} takes them. */
  abstract long add(long hash, long count, @Nullable Object key, long offset, long length);

  abstract void addAll(KeyBatch batch);

  final void estimateAll(KeyBatch batch, long[] results) {
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      Chunk chunk = batch.chunk(from);
      System.arraycopy(rows.estimateAll(chunk), 0, results, from, chunk.size);
    }
  }
}
