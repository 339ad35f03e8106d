package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;

/** The kernel of a Bloom filter: one table, for good. */
public final class BloomKernel extends FilterKernel {
  private final BloomTable table;

  public BloomKernel(Host host, BloomLayout layout) {
    super(host, layout);
    table = new BloomTable(host.words, Header.LENGTH, layout.table(), layout.seed(), 0);
  }

  @Override
  public boolean contains(long hash) {
    return table.contains(hash);
  }

  @Override
  public boolean add(long hash) {
    boolean won = admits(hash) && table.win(hash);
    if (won) {
      noteNewKeys(table, 1, hash);
    }
    return won;
  }

  @Override
  void insertAll(Chunk chunk) {
    table.winAll(chunk);
    noteNewKeys(table, chunk.countTrue(), chunk.sumOfHashes());
  }

  @Override
  Table target() {
    return table;
  }
}
