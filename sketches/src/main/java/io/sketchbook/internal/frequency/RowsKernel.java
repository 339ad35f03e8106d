package io.sketchbook.internal.frequency;

import io.sketchbook.Health;
import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import java.util.Optional;

/** A kernel that counts every key, for good, in the rows of a Count-Min sketch. */
public abstract class RowsKernel extends FrequencyKernel {
  final CountRows rows;

  RowsKernel(Host host, Layout layout, CountMinLayout counts) {
    super(host, layout);
    rows = new CountRows(host.words, Header.LENGTH, counts, rowSalt());
  }

  @Override
  public final long estimate(long hash) {
    return rows.estimate(hash);
  }

  @Override
  public final int estimateAll(Batch batch, long[] results) {
    return batch.inChunks(RowsKernel::estimateChunk, this, results);
  }

  @Override
  public final long total() {
    return rows.total();
  }

  @Override
  public final Health health() {
    return new Health(0, meanOvercount(), host.mayHaveLostAdds(), Optional.empty());
  }

  private int estimateChunk(Chunk chunk, long[] results) {
    System.arraycopy(rows.estimateAll(chunk), 0, results, chunk.start, chunk.size);
    return chunk.size;
  }
}
