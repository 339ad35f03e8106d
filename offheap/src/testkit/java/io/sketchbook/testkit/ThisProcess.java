package io.sketchbook.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** What the running JVM holds and allocates. Tests that need Linux's /proc skip elsewhere. */
public final class ThisProcess {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private ThisProcess() {}

  /** Counts the open descriptors of a file, or of the files in a directory. */
  public static long descriptorsIn(Path path) throws IOException {
    Path real = path.toRealPath();
    try (Stream<Path> descriptors = Files.list(proc("fd"))) {
      return descriptors.filter(descriptor -> pointsInto(descriptor, real)).count();
    }
  }

  /** Counts the mappings of a file, or of the files in a directory, deleted ones included. */
  public static long mappingsIn(Path path) throws IOException {
    String real = path.toRealPath().toString();
    try (Stream<String> mappings = Files.lines(proc("maps"))) {
      return mappings.filter(mapping -> mapping.contains(real)).count();
    }
  }

  /**
   * Returns the bytes of page cache that this process has made dirty, and so has caused to be
   * written.
   */
  public static long bytesDirtied() throws IOException {
    try (Stream<String> lines = Files.lines(proc("io"))) {
      String field = "write_bytes: ";
      return lines
          .filter(line -> line.startsWith(field))
          .mapToLong(line -> Long.parseLong(line.substring(field.length())))
          .sum();
    }
  }

  /** Waits, without a collection, until no more than this many such mappings are left. */
  public static void awaitMappingsIn(Path path, long count) throws Exception {
    Threads.await("at most " + count + " mappings are left", () -> mappingsIn(path) <= count);
  }

  /**
   * Returns the fewest bytes that a run of 2,000 calls allocates, of up to 10 runs: the first ones
   * pay for loading classes. Each call gets a number of its own.
   */
  public static long steadyAllocation(LongConsumer call) {
    long fewest = Long.MAX_VALUE;
    long number = 0;
    for (int run = 0; run < 10 && fewest > 0; run++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 2000; i++) {
        call.accept(number++);
      }
      fewest = Math.min(fewest, THREADS.getCurrentThreadAllocatedBytes() - before);
    }
    return fewest;
  }

  private static Path proc(String entry) {
    Path path = Path.of("/proc/self", entry);
    assumeTrue(Files.exists(path), "this system has no " + path);
    return path;
  }

  private static boolean pointsInto(Path descriptor, Path path) {
    try {
      return Files.readSymbolicLink(descriptor).startsWith(path);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
