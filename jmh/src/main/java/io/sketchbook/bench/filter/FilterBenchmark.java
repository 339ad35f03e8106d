package io.sketchbook.bench.filter;

import static io.sketchbook.bench.filter.Filter.BLOCK;

import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Feed;
import io.sketchbook.bench.keys.Form;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Adds of new keys to a filter between half and three quarters full, and queries of a full one.
 *
 * <p>An invocation takes a block of keys, and so lasts long enough to be timed alone. That keeps
 * the making of keys, and the reloading of a filter that has filled up, out of the time.
 */
@OperationsPerInvocation(BLOCK)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class FilterBenchmark {
  @Benchmark
  public int add(NewKeys state) {
    return state.filter.add(state.keys, state.batched);
  }

  @Benchmark
  public void present(PresentKeys state) {
    if (state.query() != BLOCK) {
      throw new IllegalStateException(state.contender + " lacks a key that its image should hold");
    }
  }

  @Benchmark
  public int absent(AbsentKeys state) {
    return state.query();
  }

  /** A filter, and the keys of the next invocation. */
  @State(Scope.Thread)
  public abstract static class Workload extends Feed {
    @Param("BLOOM")
    public Contender contender;

    @Param("1000000")
    public long capacity;

    @Param("0.01")
    public double fpp;

    Block keys;
    Images images;
    Filter filter;

    @Setup
    public void load() throws IOException {
      mixIfAsked();
      keys = new Block(input, form, BLOCK);
      images = new Images(contender, capacity, fpp, input);
      open();
    }

    @Setup(Level.Invocation)
    public void makeKeys() throws IOException {
      beforeBlock();
      for (int i = 0; i < BLOCK; i++) {
        keys.set(i, nextIndex());
      }
    }

    void open() throws IOException {
      filter = images.open(images.copyOfFull());
    }

    void beforeBlock() throws IOException {}

    abstract long nextIndex();

    final int query() {
      return filter.contains(keys, batched);
    }
  }

  /** Keys that the filter has not seen, and a filter with room for them. */
  public static class NewKeys extends Workload {
    private Path directory;
    private long next;

    @Override
    void open() throws IOException {
      directory = images.copyOfHalf();
      filter = images.open(directory);
      // Untimed adds take the faults and misses of a new mapping, which a filter in use is long
      // past.
      next = images.firstNewKey() + images.keysToWarmUp();
      filter.addNumbers(images.firstNewKey(), next, batched);
    }

    @Override
    void beforeBlock() throws IOException {
      if (next + BLOCK > images.lastNewKey()) {
        filter.close();
        Workspace.delete(directory);
        open();
      }
    }

    @Override
    long nextIndex() {
      return next++;
    }
  }

  /** Keys drawn at random from those in the filter. */
  public static class PresentKeys extends Workload {
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    long nextIndex() {
      return random.nextLong(form == Form.LONG ? images.numbers() : images.texts());
    }
  }

  /** Keys that are not in the filter, none of them twice. */
  public static class AbsentKeys extends Workload {
    private long count;

    @Override
    long nextIndex() {
      return images.firstNewKey() + count++;
    }
  }
}
