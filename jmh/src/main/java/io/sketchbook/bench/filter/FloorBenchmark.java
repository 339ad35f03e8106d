package io.sketchbook.bench.filter;

import static io.sketchbook.bench.filter.Filter.BLOCK;
import static io.sketchbook.format.internal.Geometry.LINE_BYTES;

import io.sketchbook.BloomSpec;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.file.Files;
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
 * What the memory alone costs: bare accesses to two words in each of as many random lines as the
 * Bloom layout touches, in a mapping of the filter's size. Nothing is hashed in the timed part.
 */
@State(Scope.Thread)
@OperationsPerInvocation(BLOCK)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class FloorBenchmark {
  private static final int HALF_LINE = LINE_BYTES / 2;
  private static final int CHUNK = 512;

  @Param("1000000")
  public long capacity;

  @Param("0.01")
  public double fpp;

  /** Whether updates may read a chunk of lines first, so that the cache misses overlap. */
  @Param("false")
  public boolean batched;

  private final SplittableRandom random = new SplittableRandom(1);
  private Words words;
  private long[] lines;

  @Setup
  public void map() throws IOException {
    BloomSpec spec = BloomSpec.of(capacity, fpp);
    Path path = Files.createFile(Workspace.newScratchDirectory().resolve("floor"));
    try (WordFile file = WordFile.open(path, true)) {
      file.grow(0, spec.sizeInBytes());
      words = file.map(0, spec.sizeInBytes());
    }
    lines = new long[BLOCK * spec.linesPerKey()];
  }

  @Setup(Level.Invocation)
  public void pickLines() {
    for (int i = 0; i < lines.length; i++) {
      lines[i] = random.nextLong(words.byteSize() / LINE_BYTES) * LINE_BYTES;
    }
  }

  @Benchmark
  public long add() {
    long sum = 0;
    for (int from = 0; from < lines.length; from += CHUNK) {
      sum += batched ? readChunk(from, 0) : 0;
      for (int i = from; i < from + CHUNK; i++) {
        words.getAndAdd(lines[i], 1);
        words.getAndAdd(lines[i] + HALF_LINE, 1);
      }
    }
    return sum;
  }

  @Benchmark
  public long present() {
    return read(lines.length);
  }

  /** One line settles most absent keys. */
  @Benchmark
  public long absent() {
    return read(BLOCK);
  }

  /**
   * A word of each line and then the other, which beyond the cache is quicker than both at once.
   */
  private long read(int count) {
    long sum = 0;
    for (int from = 0; from < count; from += CHUNK) {
      sum += readChunk(from, 0) + readChunk(from, HALF_LINE);
    }
    return sum;
  }

  private long readChunk(int from, int offset) {
    long sum = 0;
    for (int i = from; i < from + CHUNK; i++) {
      sum += words.getPlain(lines[i] + offset);
    }
    return sum;
  }
}
