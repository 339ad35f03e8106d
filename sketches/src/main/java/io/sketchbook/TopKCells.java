package io.sketchbook;

import io.sketchbook.format.internal.TopKLayout;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a {@link TopK}. The rows count every key, candidate or not, so a key that turns
 * heavy late, or was once evicted, comes in with its whole count.
 */
final class TopKCells extends FrequencyCells {
  private final int maxKeyBytes;
  final Candidates candidates;

  TopKCells(SketchFile file, TopKLayout layout) {
    super(file, new TopKSpec(layout), layout.counts());
    maxKeyBytes = layout.maxKeyBytes();
    candidates = new Candidates(file.words, layout, rows);
  }

  @Override
  long add(long hash, long count, @Nullable Object key, long offset, long length) {
    if (!admits(length)) {
      return 0;
    }
    long estimate = rows.add(hash, count);
    if (count > 0) {
      candidates.offer(hash, estimate, key, offset, (int) length);
    }
    return estimate;
  }

  @Override
  void addAll(KeyBatch batch) {
    KeptKeys keys = batch.keptKeys();
    for (int i = 0; keys.maxKeyBytes > maxKeyBytes && i < batch.size(); i++) {
      if (!admits(keys.length(i))) {
        return;
      }
    }
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      Chunk chunk = batch.chunk(from).combine();
      rows.addAll(chunk);
      long[] estimates = rows.estimateAll(chunk);
      for (int i = 0; i < chunk.size; i++) {
        int key = from + chunk.origins[i];
        candidates.offer(
            chunk.hashes[i], estimates[i], keys.bytes(), keys.start(key), keys.length(key));
      }
    }
  }

  @Override
  Runnable planMerge(Cells source) {
    Mergeability.require(this, source, "k", "maxKeyLength", "width", "depth").distinctFiles();
    TopKCells other = (TopKCells) source;
    return () -> {
      rows.merge(other.rows);
      other.candidates.all().forEach(this::offer);
    };
  }

  /** Returns false only for a file that the handle is about to leave, where it will add again. */
  private boolean admits(long keyBytes) {
    if (keyBytes > maxKeyBytes && !file.isInStore()) {
      return false;
    }
    KeptKeys.requireLength(keyBytes, maxKeyBytes);
    return true;
  }

  private void offer(long hash, byte[] key) {
    candidates.offer(hash, rows.estimate(hash), key, 0, key.length);
  }
}
