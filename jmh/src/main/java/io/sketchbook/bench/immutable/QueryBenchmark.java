package io.sketchbook.bench.immutable;

import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Queries of keys that are drawn at random from those in a filter, or that it has never seen. */
@State(Scope.Thread)
@OperationsPerInvocation(Block.KEYS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class QueryBenchmark {
  @Param("IMMUTABLE")
  public Contender contender;

  @Param("1000000")
  public int keys;

  @Param("false")
  public boolean batched;

  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] present = new long[Block.KEYS];
  private final long[] absent = new long[Block.KEYS];
  private Lookup lookup;

  @Setup
  public void load() throws IOException {
    lookup = new Image(contender, keys).read(batched);
  }

  @Setup(Level.Invocation)
  public void drawKeys() {
    for (int i = 0; i < Block.KEYS; i++) {
      present[i] = Keys.number(random.nextInt(keys));
    }
    Keys.numbers(random.nextLong(keys, 1L << 60), absent);
  }

  @Benchmark
  public void present() {
    if (lookup.count(present) != Block.KEYS) {
      throw new IllegalStateException(contender + " lacks a key that it was built from");
    }
  }

  @Benchmark
  public int absent() {
    return lookup.count(absent);
  }
}
