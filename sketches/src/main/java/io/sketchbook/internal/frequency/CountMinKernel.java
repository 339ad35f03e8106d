package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;

/** The kernel of a Count-Min sketch: the rows, and nothing else. */
public final class CountMinKernel extends RowsKernel {
  public CountMinKernel(Host host, CountMinLayout layout) {
    super(host, layout, layout);
  }

  @Override
  public long add(long hash, long count, Object key, long offset, long length) {
    return rows.add(hash, count);
  }

  @Override
  public int addAll(Batch batch) {
    return batch.inChunks(CountMinKernel::addChunk, this, batch);
  }

  @Override
  public void merge(Kernel source) {
    rows.merge(((CountMinKernel) source).rows);
  }

  private int addChunk(Chunk chunk, Batch unused) {
    rows.addAll(chunk.combine());
    return chunk.size;
  }
}
