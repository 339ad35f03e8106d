package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.SlidingTopKLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.kernel.Host;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.agrona.collections.LongHashSet;

/**
 * The kernel of a sliding top-K. Each slice has two tables of {@link Candidates}, for the keys that
 * were added in it. One ranks them by their counts in that slice, where no earlier key can keep a
 * rising one out. The other ranks them by their counts in the window, and so finds the steady keys
 * that stand out in no single slice. A query ranks the candidates of all its slices anew.
 *
 * <p>The first add to reach a bucket in a tick empties it in both tables, and then sets its tick
 * word. Any number of adds may do that at once, and none takes a key from a bucket that is in use.
 */
public final class SlidingTopKKernel extends SlidingCountsKernel {
  private final int k;
  private final int maxKeyBytes;
  private final long buckets;
  private final long ticksStart;
  private final Candidates[] inSlice;
  private final Candidates[] inWindow;

  public SlidingTopKKernel(Host host, SlidingTopKLayout layout, InstantSource clock) {
    super(host, layout, layout.counts(), clock);
    k = layout.plain().k();
    maxKeyBytes = layout.plain().maxKeyBytes();
    buckets = layout.plain().buckets();
    ticksStart = layout.counts().byteSize();
    inSlice = new Candidates[layout.window().ringSize()];
    inWindow = new Candidates[inSlice.length];
    for (int i = 0; i < inSlice.length; i++) {
      int position = i;
      inSlice[i] =
          new Candidates(
              host.words,
              layout.tableOffset(2 * i),
              layout.plain(),
              hash -> rows.estimateIn(hash, tickOf(position, hash)));
      inWindow[i] =
          new Candidates(
              host.words,
              layout.tableOffset(2 * i + 1),
              layout.plain(),
              hash -> rows.estimate(hash, tickOf(position, hash), slices.all));
    }
  }

  @Override
  public long add(long hash, long count, Object key, long offset, long length) {
    if (!admits(length, maxKeyBytes)) {
      return 0;
    }
    if (count == 0) {
      return estimate(hash);
    }
    long tick = count(hash, count);
    long estimate = estimateAfterAdd(tick, hash);
    offer(tick, hash, estimate, key, offset, (int) length);
    return estimate;
  }

  @Override
  public int addAll(Batch batch) {
    return admitsAll(batch, maxKeyBytes)
        ? batch.inChunks(SlidingTopKKernel::addKeys, this, batch.keptKeys())
        : 0;
  }

  /** Returns an entry for each of the top keys in the latest part of the window. */
  public <E> List<E> top(long spanMillis, BiFunction<byte[], Long, E> entry) {
    return slices.ask(tick -> topAt(tick, spanMillis, entry));
  }

  private <E> List<E> topAt(long tick, long spanMillis, BiFunction<byte[], Long, E> entry) {
    Map<Long, byte[]> keys = new HashMap<>();
    LongHashSet known = new LongHashSet();
    for (long slice = tick - slices.covering(tick, spanMillis); slice <= tick; slice++) {
      int position = slices.positionOf(slice);
      for (long bucket = 0; bucket < buckets; bucket++) {
        // A bucket that no add has reached in this slice still has the keys of an expired one.
        if (host.words.getVolatile(bucketTickOffset(position, bucket)) == slice) {
          inSlice[position].collect(bucket, keys, known);
          inWindow[position].collect(bucket, keys, known);
        }
      }
    }
    return Ranking.top(keys, k, hash -> estimateFrom(tick, hash, spanMillis), entry);
  }

  private int addKeys(Chunk chunk, KeptKeys keys) {
    Chunk combined = chunk.combine();
    long tick = countAll(combined);
    for (int i = 0; i < combined.size; i++) {
      int key = chunk.start + combined.origins[i];
      long hash = combined.hashes[i];
      long estimate = rows.estimateAfterAdd(hash, tick);
      offer(tick, hash, estimate, keys.bytes(), keys.start(key), keys.length(key));
    }
    return chunk.size;
  }

  private void offer(long tick, long hash, long estimate, Object key, long offset, int length) {
    int position = slices.positionOf(tick);
    if (tickOf(position, hash) == tick || begin(tick, position, hash)) {
      inSlice[position].offer(hash, rows.estimateIn(hash, tick), key, offset, length);
      inWindow[position].offer(hash, estimate, key, offset, length);
    }
  }

  /** Gives a key's bucket to a tick. Says false if that has expired. */
  private boolean begin(long tick, int position, long hash) {
    long offset = tickOffset(position, hash);
    while (true) {
      long earlier = host.words.getVolatile(offset);
      if (earlier == tick || slices.hasExpired(tick)) {
        return earlier == tick;
      }
      inSlice[position].empty(hash, offset, earlier);
      inWindow[position].empty(hash, offset, earlier);
      host.words.compareAndSet(offset, earlier, tick);
    }
  }

  private long tickOf(int position, long hash) {
    return host.words.getVolatile(tickOffset(position, hash));
  }

  private long tickOffset(int position, long hash) {
    return bucketTickOffset(position, inSlice[position].bucketNumber(hash));
  }

  private long bucketTickOffset(int position, long bucket) {
    return ticksStart + (position * buckets + bucket) * Long.BYTES;
  }
}
