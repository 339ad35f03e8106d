package io.sketchbook.internal.distinct;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.Health;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.KeySetKernel;
import io.sketchbook.offheap.Words;

/** The kernel of a distinct counter: one set of {@link Registers}. */
public final class HyperLogLogKernel extends KeySetKernel {
  private static final long START = Header.LENGTH;

  private final Words words;
  private final int precision;

  private final long salt;

  public HyperLogLogKernel(Host host, HyperLogLogLayout layout) {
    super(host, layout);
    words = host.words;
    precision = layout.precision();
    salt = Registers.saltFor(layout.seed());
  }

  @Override
  public boolean add(long hash) {
    return Registers.add(words, START, precision, salted(hash));
  }

  @Override
  public int addAll(Batch batch, boolean[] results) {
    return batch.inChunks(HyperLogLogKernel::addChunk, this, results);
  }

  @Override
  public Health health() {
    return DistinctUnion.health(precision, host.mayHaveLostAdds());
  }

  @Override
  public void verify() {
    toHeap();
  }

  @Override
  public void merge(Kernel source) {
    Registers.merge(words, START, precision, ((HyperLogLogKernel) source).toHeap());
  }

  UltraLogLog toHeap() {
    return Registers.copy(words, START, precision, host::damaged);
  }

  /** Sorts out the few keys that may matter first, since a loop with a CAS in it is slower. */
  private int addChunk(Chunk chunk, boolean[] results) {
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = Registers.isNews(words, START, precision, salted(chunk.hashes[i]));
    }
    for (int i = chunk.countTrue() == 0 ? chunk.size : 0; i < chunk.size; i++) {
      chunk.verdicts[i] = chunk.verdicts[i] && add(chunk.hashes[i]);
    }
    return chunk.report(results);
  }

  private long salted(long hash) {
    return Registers.salted(hash, salt);
  }
}
