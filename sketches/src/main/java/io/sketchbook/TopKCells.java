package io.sketchbook;

import io.sketchbook.format.TopKLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a {@link TopK}. The rows count every key, candidate or not, so a key that turns
 * heavy late, or was once evicted, comes in with its whole count.
 */
final class TopKCells extends FrequencyCells {
  private static final Comparator<TopK.Entry> LARGEST_FIRST =
      Comparator.comparingLong(TopK.Entry::count)
          .reversed()
          .thenComparing(TopK.Entry::key, Arrays::compareUnsigned);

  private final int maxKeyBytes;
  private final int k;
  private final Candidates candidates;

  TopKCells(SketchFile file, TopKLayout layout) {
    super(file, new TopKSpec(layout), layout.counts());
    k = layout.k();
    maxKeyBytes = layout.maxKeyBytes();
    candidates = new Candidates(file.words, layout);
  }

  /** Ranks the candidates of all by the sums of their estimates, as far as the least k reaches. */
  static List<TopK.Entry> top(List<TopKCells> sketches) {
    Map<Long, byte[]> keys = new HashMap<>();
    sketches.forEach(sketch -> keys.putAll(sketch.candidates.all()));
    List<TopK.Entry> entries = new ArrayList<>();
    keys.forEach(
        (hash, key) -> {
          long count = 0;
          for (TopKCells sketch : sketches) {
            count = CountRows.plus(count, sketch.rows.estimate(hash));
          }
          entries.add(new TopK.Entry(key, count));
        });
    int k = sketches.stream().mapToInt(sketch -> sketch.k).min().orElse(0);
    return entries.stream().sorted(LARGEST_FIRST).limit(k).toList();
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
      // Ours first, so that they meet the newcomers with their new counts.
      offerAll(candidates.all());
      offerAll(other.candidates.all());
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

  private void offerAll(Map<Long, byte[]> keys) {
    keys.forEach((hash, key) -> candidates.offer(hash, rows.estimate(hash), key, 0, key.length));
  }
}
