package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;

/** The kernel of a Bloom filter: one table, for good. */
public final class BloomKernel extends FilterKernel {
  private final BloomTable table;
  private final BitTable bits;

  public BloomKernel(Host host, BloomLayout layout) {
    super(host, layout);
    table = BloomTable.at(host.words, Header.LENGTH, layout.table(), layout.seed(), 0);
    bits = table.bits();
  }

  @Override
  public boolean contains(long hash) {
    return bits.contains(hash);
  }

  @Override
  boolean insert(long hash) {
    boolean won = table.add(hash);
    if (won) {
      noteNewKeys(bits, 1, hash);
    }
    return won;
  }

  @Override
  void insertAll(Chunk chunk) {
    table.addAll(chunk);
    noteNewKeys(bits, chunk.countTrue(), chunk.sumOfHashes());
  }

  @Override
  Table target() {
    return bits;
  }
}
