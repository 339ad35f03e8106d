package io.sketchbook;

import io.sketchbook.format.internal.CountingLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;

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
    table.prefetch(hash);
    boolean fresh = table.add(hash);
    if (fresh) {
      noteNewKeys(table, 1, hash);
    }
    return fresh;
  }

  @Override
  void insertAll(Chunk chunk) {
    table.addAll(chunk);
    noteNewKeys(table, chunk.countTrue(), chunk.sumOfHashes());
  }

  boolean remove(long hash) {
    return table.remove(hash);
  }

  int removeAll(KeyBatch batch, boolean[] results) {
    int removed = 0;
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      Chunk chunk = batch.chunk(from);
      table.fetchAll(chunk);
      for (int i = 0; i < chunk.size; i++) {
        chunk.verdicts[i] = table.remove(chunk.hashes[i]);
      }
      removed += chunk.report(results, from);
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
