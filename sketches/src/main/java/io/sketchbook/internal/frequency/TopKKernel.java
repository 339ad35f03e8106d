package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;

/**
 * The kernel of a top-K. The rows count every key, candidate or not, so a key that turns heavy
 * late, or was once evicted, comes in with its whole count.
 */
public final class TopKKernel extends RowsKernel {
  private final int maxKeyBytes;
  public final Leaders leaders;
  private final Candidates candidates;

  public TopKKernel(Host host, TopKLayout layout) {
    super(host, layout, layout.counts());
    maxKeyBytes = layout.maxKeyBytes();
    leaders = new Leaders(host.words, layout, rows);
    candidates = leaders.candidates;
  }

  @Override
  public long add(long hash, long count, Object key, long offset, long length) {
    if (!admits(length, maxKeyBytes)) {
      return 0;
    }
    long estimate = rows.add(hash, count);
    if (count > 0) {
      candidates.offer(hash, estimate, key, offset, (int) length);
    }
    return estimate;
  }

  @Override
  public int addAll(Batch batch) {
    return admitsAll(batch, maxKeyBytes)
        ? batch.inChunks(TopKKernel::addChunk, this, batch.keptKeys())
        : 0;
  }

  @Override
  public void merge(Kernel source) {
    TopKKernel other = (TopKKernel) source;
    rows.merge(other.rows);
    other.candidates.all().forEach(this::offer);
  }

  private int addChunk(Chunk chunk, KeptKeys keys) {
    Chunk combined = chunk.combine();
    rows.addAll(combined);
    long[] estimates = rows.estimateAll(combined);
    for (int i = 0; i < combined.size; i++) {
      int key = chunk.start + combined.origins[i];
      candidates.offer(
          combined.hashes[i], estimates[i], keys.bytes(), keys.start(key), keys.length(key));
    }
    return chunk.size;
  }

  private void offer(long hash, byte[] key) {
    candidates.offer(hash, rows.estimate(hash), key, 0, key.length);
  }
}
