package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.SlidingHyperLogLogLayout.REGISTERS_PER_WORD;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.Bounds;
import io.sketchbook.Health;
import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
import io.sketchbook.format.internal.TickWords;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.clock.Slices;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.KeySetKernel;
import io.sketchbook.offheap.Words;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.function.Function;

/**
 * The kernel of a sliding HyperLogLog: {@link Registers} for each of its {@link Slices}. Their
 * union is exactly what a plain one would hold, had it got only the keys of those slices.
 */
public final class SlidingHyperLogLogKernel extends KeySetKernel {
  /** A query unites this many words of every slice at a time, which keeps its sums in the cache. */
  private static final int STRIP_WORDS = 256;

  public final Slices slices;
  private final Words words;
  private final int precision;
  private final long salt;
  private final long sliceBytes;
  private final long[] rankSets;

  public SlidingHyperLogLogKernel(Host host, SlidingHyperLogLogLayout layout, InstantSource clock) {
    super(host, layout);
    words = host.words;
    slices = new Slices(words, layout.window(), clock);
    precision = layout.plain().precision();
    salt = Registers.saltFor(layout.seed());
    sliceBytes = layout.sliceBytes();
    rankSets = Registers.rankSets(precision);
  }

  @Override
  public boolean add(long hash) {
    long salted = Registers.salted(hash, salt);
    long tick = slices.nowForUpdate();
    return isNews(startOf(tick), tick, salted) && raise(tick, salted);
  }

  @Override
  public int addAll(Batch batch, boolean[] results) {
    return batch.inChunks(SlidingHyperLogLogKernel::addChunk, this, results);
  }

  /** Estimates the keys of the latest part of the window. */
  public Bounds bounds(long spanMillis) {
    return DistinctUnion.bounds(UltraLogLog.wrap(slices.ask(tick -> unite(tick, spanMillis))));
  }

  @Override
  public Health health() {
    return new Health(
        0, DistinctUnion.standardError(precision), host.mayHaveLostAdds(), slices.instant());
  }

  @Override
  public void verify() {
    unite(slices.now(), slices.windowMillis);
  }

  @Override
  public void restore() {
    TickClock.forgetTimer(words);
    verify();
  }

  /** Sorts out the few keys that may matter first, since a loop with a CAS in it is slower. */
  private int addChunk(Chunk chunk, boolean[] results) {
    long tick = slices.nowForUpdate();
    long start = startOf(tick);
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = isNews(start, tick, Registers.salted(chunk.hashes[i], salt));
    }
    for (int i = chunk.countTrue() == 0 ? chunk.size : 0; i < chunk.size; i++) {
      chunk.verdicts[i] = chunk.verdicts[i] && raise(tick, Registers.salted(chunk.hashes[i], salt));
    }
    return chunk.report(results);
  }

  private boolean isNews(long start, long tick, long hash) {
    long index = Registers.index(precision, hash);
    long word = words.getPlain(wordOf(start, index));
    return Registers.isNews(registersIn(word, tick) >>> shiftOf(index) & 0xFF, precision, hash);
  }

  private boolean raise(long firstTick, long hash) {
    long index = Registers.index(precision, hash);
    int shift = shiftOf(index);
    for (long tick = firstTick; ; ) {
      long offset = wordOf(startOf(tick), index);
      long word = words.getVolatile(offset);
      long registers = Integer.toUnsignedLong(registersIn(word, tick));
      long register = registers >>> shift & 0xFF;
      long change = register ^ Registers.union(register, Registers.registerOf(precision, hash));
      if (slices.hasExpired(tick)) {
        tick = slices.nowForUpdate();
      } else if (change == 0
          || words.compareAndSet(
              offset, word, tick << Integer.SIZE | (registers ^ change << shift))) {
        return change != 0;
      }
    }
  }

  private byte[] unite(long tick, long spanMillis) {
    int span = slices.covering(tick, spanMillis);
    byte[] registers = new byte[1 << precision];
    long[] ranks = new long[Math.min(registers.length, STRIP_WORDS * REGISTERS_PER_WORD)];
    Function<String, RuntimeException> damage = host::damaged;
    for (int first = 0; first < registers.length; first += ranks.length) {
      Arrays.fill(ranks, 0);
      for (long slice = tick - span; slice <= tick; slice++) {
        gather(wordOf(startOf(slice), first), slice, ranks);
      }
      for (int i = 0; i < ranks.length; i++) {
        registers[first + i] = Registers.pack(ranks[i], damage);
      }
    }
    return registers;
  }

  private void gather(long start, long tick, long[] ranks) {
    for (int i = 0; i < ranks.length; i += REGISTERS_PER_WORD) {
      int registers = registersIn(words.getPlain(wordOf(start, i)), tick);
      for (int j = 0; j < REGISTERS_PER_WORD; j++) {
        ranks[i + j] |= rankSets[registers >>> (j * Byte.SIZE) & 0xFF];
      }
    }
  }

  /** Returns a word's registers if they belong to the tick, and else zeros. It has no branch. */
  private static int registersIn(long word, long tick) {
    return (int) (word & ((((word ^ tick << Integer.SIZE) >>> Integer.SIZE) - 1) >> 63));
  }

  private long startOf(long tick) {
    return TickWords.END_OFFSET + slices.positionOf(tick) * sliceBytes;
  }

  private static long wordOf(long start, long index) {
    return start + (index >>> 2) * Long.BYTES;
  }

  private static int shiftOf(long index) {
    return (int) (index & (REGISTERS_PER_WORD - 1)) * Byte.SIZE;
  }
}
