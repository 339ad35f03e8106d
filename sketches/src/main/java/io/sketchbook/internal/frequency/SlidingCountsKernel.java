package io.sketchbook.internal.frequency;

import io.sketchbook.Health;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.clock.Slices;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.Host;
import java.time.InstantSource;

/** The kernel of a sliding Count-Min sketch, and the counts of a sliding top-K. */
public class SlidingCountsKernel extends FrequencyKernel {
  public final Slices slices;
  final SlidingRows rows;
  private volatile boolean maySumsBeAhead = true;

  public SlidingCountsKernel(Host host, SlidingCountMinLayout layout, InstantSource clock) {
    this(host, layout, layout, clock);
  }

  SlidingCountsKernel(Host host, Layout layout, SlidingCountMinLayout counts, InstantSource clock) {
    super(host, layout);
    slices = new Slices(host.words, counts.window(), clock);
    rows = new SlidingRows(host.words, counts, slices, rowSalt());
  }

  @Override
  public long add(long hash, long count, Object key, long offset, long length) {
    return count == 0 ? estimate(hash) : estimateAfterAdd(count(hash, count), hash);
  }

  @Override
  public int addAll(Batch batch) {
    return batch.inChunks(SlidingCountsKernel::addChunk, this, batch);
  }

  @Override
  public final long estimate(long hash) {
    return estimate(hash, slices.windowMillis);
  }

  public final long estimate(long hash, long spanMillis) {
    return estimateFrom(slices.now(), hash, spanMillis);
  }

  @Override
  public final int estimateAll(Batch batch, long[] results) {
    return estimateAll(batch, results, slices.windowMillis);
  }

  public final int estimateAll(Batch batch, long[] results, long spanMillis) {
    batch.spanMillis = slices.checked(spanMillis);
    return batch.inChunks(SlidingCountsKernel::estimateChunk, this, results);
  }

  @Override
  public final long total() {
    return total(slices.windowMillis);
  }

  public final long total(long spanMillis) {
    return slices.ask(tick -> rows.total(tick, slices.covering(tick, spanMillis)));
  }

  @Override
  public final Health health() {
    return new Health(0, meanOvercount(), host.mayHaveLostAdds(), slices.instant());
  }

  @Override
  public final void restore() {
    TickClock.forgetTimer(host.words);
    rows.dropSumsAhead();
  }

  /** Counts a key, and returns in which tick. */
  final long count(long hash, long count) {
    long tick;
    do {
      tick = slices.nowForUpdate();
    } while (!rows.add(hash, count, tick));
    return tick;
  }

  final long countAll(Chunk combined) {
    if (maySumsBeAhead) {
      // A single add needs no such care, since it renews its key's sums for the present tick.
      if (host.mayHaveLostAdds()) {
        rows.dropSumsAhead();
      }
      maySumsBeAhead = false;
    }
    long tick;
    do {
      tick = slices.nowForUpdate();
    } while (!rows.addAll(combined, tick));
    return tick;
  }

  final long estimateAfterAdd(long tick, long hash) {
    long estimate = rows.estimateAfterAdd(hash, tick);
    return slices.hasPassed(tick) ? estimate(hash) : estimate;
  }

  /** Estimates a key at a tick, or at a later one if the ring moves on meanwhile. */
  final long estimateFrom(long firstTick, long hash, long spanMillis) {
    for (long tick = firstTick; ; tick = slices.now()) {
      long estimate = rows.estimate(hash, tick, slices.covering(tick, spanMillis));
      if (!slices.hasPassed(tick)) {
        return estimate;
      }
    }
  }

  private int addChunk(Chunk chunk, Batch unused) {
    countAll(chunk.combine());
    return chunk.size;
  }

  private int estimateChunk(Chunk chunk, long[] results) {
    long spanMillis = chunk.batch.spanMillis;
    long tick = slices.now();
    long[] estimates = rows.estimateAll(chunk, tick, slices.covering(tick, spanMillis));
    for (int i = slices.hasPassed(tick) ? 0 : chunk.size; i < chunk.size; i++) {
      estimates[i] = estimate(chunk.hashes[i], spanMillis);
    }
    System.arraycopy(estimates, 0, results, chunk.start, chunk.size);
    return chunk.size;
  }
}
