package io.sketchbook.bench.immutable;

import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Whole builds, from the first add to the bytes: as many filters as a million keys fill. */
@State(Scope.Thread)
@OperationsPerInvocation(BuildBenchmark.ALL_KEYS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class BuildBenchmark {
  static final int ALL_KEYS = 1_000_000;

  @Param("IMMUTABLE")
  public Contender contender;

  @Param("1000000")
  public int keys;

  private final List<long[]> sets = new ArrayList<>();

  @Setup
  public void makeKeys() {
    for (int from = 0; from < ALL_KEYS; from += keys) {
      sets.add(Keys.numbers(from, new long[Math.min(keys, ALL_KEYS - from)]));
    }
  }

  @Benchmark
  public void build(Blackhole filters) throws IOException {
    for (long[] set : sets) {
      filters.consume(contender.build(set));
    }
  }
}
