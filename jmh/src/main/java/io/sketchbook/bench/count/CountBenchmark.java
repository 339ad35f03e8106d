package io.sketchbook.bench.count;

import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Feed;
import io.sketchbook.bench.keys.Form;
import java.io.IOException;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * Adds to, and queries of, one sketch that all threads share.
 *
 * <p>Each thread goes round a stream of its own that was made beforehand, so it never pauses and a
 * lock is always contended. From the second lap on a {@code String} knows its {@code hashCode},
 * which helps the peers that use it. Single calls take {@code long} and {@code String} keys only.
 */
@State(Scope.Benchmark)
@OperationsPerInvocation(Block.KEYS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class CountBenchmark extends Feed {
  @Param("HLL")
  public Contender contender;

  @Param("100")
  public int size;

  @Param("1")
  public int threads;

  private Counter counter;

  @Setup
  public void create() throws IOException {
    mixIfAsked();
    Counter bare = contender.create(SketchStore.open(Workspace.newScratchDirectory()), size);
    counter = contender.needsLock(threads) ? new PeerCounters.Locked(bare) : bare;
  }

  @Benchmark
  public void add(Caller caller) {
    Block keys = caller.next();
    if (!batched) {
      counter.addEach(keys);
      return;
    }
    for (int from = 0; from < Block.KEYS; from += Block.BATCH) {
      counter.addAll(keys.copyTo(caller.batch, from));
    }
  }

  @Benchmark
  public long query(Querier caller) {
    Block keys = caller.next();
    if (!batched) {
      return counter.queryEach(keys);
    }
    for (int from = 0; from < Block.KEYS; from += Block.BATCH) {
      counter.queryAll(keys.copyTo(caller.batch, from), caller.results);
    }
    return caller.results[0];
  }

  /** One thread's keys. A million numbers reach most cache lines of a table of 100 MB. */
  @State(Scope.Thread)
  public static class Caller {
    Block[] blocks;
    KeyBatch batch;
    private int next;

    @Setup
    public void makeKeys(CountBenchmark shared, ThreadParams thread) {
      blocks = new Block[shared.form == Form.LONG ? 256 : 64];
      long first = (long) thread.getThreadIndex() * blocks.length;
      Arrays.setAll(
          blocks,
          i -> new Block(shared.input, shared.form, Block.KEYS).fill((first + i) * Block.KEYS));
      if (shared.batched) {
        batch = shared.counter.newBatch();
      }
      prepare(shared);
    }

    void prepare(CountBenchmark shared) {}

    final Block next() {
      return blocks[next++ & (blocks.length - 1)];
    }
  }

  /** A caller whose keys are in the sketch. */
  public static class Querier extends Caller {
    final long[] results = new long[Block.BATCH];

    @Override
    void prepare(CountBenchmark shared) {
      boolean isRing = shared.contender == Contender.RING || shared.contender == Contender.TREE_MAP;
      for (int i = 0; !isRing && i < blocks.length; i++) {
        shared.add(this);
      }
    }
  }
}
