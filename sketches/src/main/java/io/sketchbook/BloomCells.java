package io.sketchbook;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.Header;

/** The cells of a {@link BloomFilter}: one stage, for good. */
final class BloomCells extends FilterCells {
  private final Stage stage;
  private final BitTable table;

  BloomCells(SketchFile file, BloomLayout layout) {
    super(file, new BloomSpec(layout));
    stage = Stage.at(file.words, Header.LENGTH, layout.stage(), layout.seed(), 0);
    table = stage.table();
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
  void insertAll(Chunk chunk) {
    stage.addAll(chunk);
    noteNewKeys(table, chunk.countTrue(), chunk.sumOfHashes());
  }

  @Override
  Table target() {
    return table;
  }

  @Override
  Runnable planMerge(Cells source) {
    return planTableMerge(source);
  }
}
