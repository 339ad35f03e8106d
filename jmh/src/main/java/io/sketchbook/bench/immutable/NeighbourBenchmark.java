package io.sketchbook.bench.immutable;

import io.sketchbook.BloomFilter;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Queries of a live Bloom filter. Between invocations the JVM may also ask immutable filters, so
 * that the JIT has seen both by the time it compiles the code that they share.
 */
@State(Scope.Thread)
@OperationsPerInvocation(Block.KEYS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class NeighbourBenchmark {
  @Param("1000000")
  public int keys;

  @Param("false")
  public boolean batched;

  @Param("false")
  public boolean withImmutable;

  private final long[] block = new long[Block.KEYS];
  private final KeyBatch batch = new KeyBatch(Block.BATCH);
  private final boolean[] results = new boolean[Block.BATCH];
  private List<ImmutableFilter> neighbours = List.of();
  private Lookup live;
  private long next;

  @Setup
  public void open() throws IOException {
    Path directory = Workspace.newScratchDirectory();
    BloomFilter filter = SketchStore.open(directory).bloom("live", keys, Contender.FPP);
    for (int i = 0; i < keys; i++) {
      filter.add(Keys.number(i));
    }
    live = Lookup.of(filter, batched);
    if (withImmutable) {
      byte[] bytes = Contender.IMMUTABLE.build(Keys.numbers(0, new long[Block.BATCH]));
      neighbours =
          List.of(
              ImmutableFilter.wrap(ByteBuffer.wrap(bytes)),
              ImmutableFilter.map(Files.write(directory.resolve("immutable"), bytes)));
    }
  }

  @Setup(Level.Invocation)
  public void drawKeysAndAskNeighbours() {
    Keys.numbers(next, block);
    next = (next + Block.KEYS) % (keys - Block.KEYS);
    for (ImmutableFilter neighbour : neighbours) {
      batch.clear();
      int found = 0;
      for (int i = 0; i < Block.BATCH; i++) {
        batch.add(block[i]);
        found += neighbour.mightContain(block[i]) ? 1 : 0;
      }
      if (neighbour.mightContainAll(batch, results) != found) {
        throw new IllegalStateException("a batch and single calls disagree");
      }
    }
  }

  @Benchmark
  public int present() {
    return live.count(block);
  }
}
