package io.sketchbook;

import io.sketchbook.format.BloomLayout;
import io.sketchbook.format.Remix;

/** The cells of a {@link BloomFilter}: one stage, for good. */
final class BloomCells extends FilterCells {
  private final BitTable table;
  private final Stage stage;

  BloomCells(SketchFile file, BloomLayout layout) {
    super(file, layout);
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    table = new BitTable(file.words, layout.linesOffset(), layout.geometry(), salt);
    stage =
        new Stage(
            table, layout.hasClaims() ? new Claims(file.words, BloomLayout.CLAIMS_OFFSET) : null);
  }

  @Override
  boolean contains(long hash) {
    return table.contains(hash);
  }

  @Override
  boolean insert(long hash) {
    boolean won = stage.add(hash);
    if (won) {
      noteNewKeys(table, 1, hash);
    }
    return won;
  }

  @Override
  void markPresent(KeyBatch batch, int from, int to, boolean[] results) {
    table.markPresent(batch, from, to, results);
  }

  @Override
  int insertAll(KeyBatch batch, int from, int to, boolean[] results) {
    long[] hashes = batch.hashes;
    table.prefetch(hashes, from, to, table.partitions);
    int fresh = 0;
    long sum = 0;
    for (int i = from; i < to; i++) {
      results[i] = stage.add(hashes[i]);
      fresh += results[i] ? 1 : 0;
      sum += hashes[i];
    }
    noteNewKeys(table, fresh, sum);
    return fresh;
  }

  @Override
  Table target() {
    return table;
  }

  @Override
  FilterLoad load() {
    return table.load();
  }

  @Override
  Runnable planMerge(Cells source) {
    requireMergeable(source);
    return () -> table.merge(((BloomCells) source).table);
  }
}
