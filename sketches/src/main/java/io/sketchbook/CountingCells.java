package io.sketchbook;

import io.sketchbook.format.CountingLayout;
import io.sketchbook.format.Header;
import io.sketchbook.format.Remix;

/** The cells of a {@link CountingBloomFilter}. */
final class CountingCells extends FilterCells {
  private final CounterTable table;

  CountingCells(SketchFile file, CountingLayout layout) {
    super(file, new CountingBloomSpec(layout));
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    table = new CounterTable(file.words, Header.LENGTH, layout.geometry(), salt);
  }

  @Override
  boolean contains(long hash) {
    return table.contains(hash);
  }

  @Override
  boolean insert(long hash) {
    table.prefetcher.allParts(hash);
    boolean fresh = table.add(hash);
    if (fresh) {
      noteNewKeys(table, 1, hash);
    }
    return fresh;
  }

  @Override
  int insertAll(KeyBatch batch, int from, int to, boolean[] results) {
    long[] hashes = batch.hashes;
    table.prefetcher.allParts(hashes, from, to);
    int fresh = 0;
    for (int i = from; i < to; i++) {
      results[i] = table.add(hashes[i]);
      fresh += results[i] ? 1 : 0;
    }
    noteNewKeys(table, fresh, batch.sumOfHashes(from, to));
    return fresh;
  }

  boolean remove(long hash) {
    return table.remove(hash);
  }

  int removeAll(KeyBatch batch, boolean[] results) {
    int removed = 0;
    for (int from = 0; from < batch.size(); from += KeyBatch.CHUNK) {
      int to = batch.chunkEnd(from);
      table.prefetcher.allParts(batch.hashes, from, to);
      for (int i = from; i < to; i++) {
        results[i] = table.remove(batch.hashes[i]);
        removed += results[i] ? 1 : 0;
      }
    }
    return removed;
  }

  @Override
  Table target() {
    return table;
  }

  @Override
  Runnable planMerge(Cells source) {
    Mergeability.require(this, source).distinctFiles();
    return planTableMerge(source);
  }
}
