package io.sketchbook.bench.filter;

import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Processes that share out new keys and add them to one Bloom filter that is filling. The time runs
 * until the last of them is done, while this JVM only waits.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class WritersBenchmark {
  /** So many that passing a line through a pipe does not count. */
  private static final int KEYS = 1 << 20;

  static final long MIN_CAPACITY = 5_000_000;

  @Param("100000000")
  public long capacity;

  @Param("2")
  public int processes;

  @Param("false")
  public boolean batched;

  private final List<WriterProcess> writers = new ArrayList<>();
  private Images images;
  private Path directory;
  private long next;

  @Setup
  public void start() throws IOException {
    images = new Images(Contender.BLOOM, capacity);
    for (int i = 0; i < processes; i++) {
      writers.add(new WriterProcess(capacity, batched));
    }
    load();
  }

  @Setup(Level.Invocation)
  public void makeRoom() throws IOException {
    if (next + KEYS > images.lastNewKey()) {
      Path filled = directory;
      load();
      Workspace.delete(filled);
    }
  }

  @Benchmark
  @OperationsPerInvocation(KEYS)
  public void add() throws IOException {
    addInEach(KEYS / processes);
  }

  @TearDown
  public void stop() {
    writers.forEach(WriterProcess::close);
  }

  private void load() throws IOException {
    directory = images.copyOfHalf();
    next = images.firstNewKey();
    for (WriterProcess writer : writers) {
      writer.open(directory);
    }
    addInEach(images.keysToWarmUp());
  }

  private void addInEach(long keys) throws IOException {
    for (WriterProcess writer : writers) {
      writer.startAdding(next, next + keys);
      next += keys;
    }
    for (WriterProcess writer : writers) {
      writer.await();
    }
  }
}
