package io.sketchbook.internal.frequency;

import io.sketchbook.Health;
import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import java.util.Optional;

/** A kernel that counts every key in the rows of a Count-Min sketch. */
public abstract class FrequencyKernel extends Kernel {
  final CountRows rows;

  FrequencyKernel(Host host, Layout layout, CountMinLayout counts) {
    super(host, layout);
    long salt = Remix.salt(layout.seed(), Remix.COUNT_ROWS, 0);
    rows = new CountRows(host.words, Header.LENGTH, counts, salt);
  }

  /**
   * Counts a key, whose bytes are given as {@link KeyBytes#byteOf} takes them, and estimates it.
   */
  public abstract long add(long hash, long count, Object key, long offset, long length);

  /** Counts each key once, and returns how many there were. */
  public abstract int addAll(Batch batch);

  public final long estimate(long hash) {
    return rows.estimate(hash);
  }

  /** Puts the estimate for each key at its index in results, and returns how many there were. */
  public final int estimateAll(Batch batch, long[] results) {
    return batch.inChunks(FrequencyKernel::estimateChunk, this, results);
  }

  public final long total() {
    return rows.total();
  }

  @Override
  public final Health health(boolean mayHaveLostAdds) {
    return new Health(0, rows.meanOvercount(), mayHaveLostAdds, Optional.empty());
  }

  private int estimateChunk(Chunk chunk, long[] results) {
    System.arraycopy(rows.estimateAll(chunk), 0, results, chunk.start, chunk.size);
    return chunk.size;
  }
}
