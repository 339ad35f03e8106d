package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.CountingLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Removals;

/** The kernel of a counting Bloom filter. */
public final class CountingKernel extends FilterKernel implements Removals {
  private final CounterTable table;

  public CountingKernel(Host host, CountingLayout layout) {
    super(host, layout);
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    table = new CounterTable(host.words, Header.LENGTH, layout.geometry(), salt);
  }

  @Override
  public boolean contains(long hash) {
    return table.contains(hash);
  }

  @Override
  public boolean add(long hash) {
    if (!admits(hash)) {
      return false;
    }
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

  @Override
  public boolean remove(long hash) {
    return table.remove(hash);
  }

  @Override
  public int removeAll(Batch batch, boolean[] results) {
    return batch.inChunks(CountingKernel::removeChunk, this, results);
  }

  @Override
  Table target() {
    return table;
  }

  private int removeChunk(Chunk chunk, boolean[] results) {
    table.fetchAll(chunk);
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = table.remove(chunk.hashes[i]);
    }
    return chunk.report(results);
  }
}
