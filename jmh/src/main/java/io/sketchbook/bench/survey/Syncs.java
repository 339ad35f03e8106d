package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import com.google.common.math.Quantiles;
import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.HdrHistogram.Histogram;

/** What writing back to the disk costs the adds, since it makes each page fault again. */
final class Syncs {
  private static final int ROUNDS = 5;

  private Syncs() {}

  static String addsAfterSync(Lab lab) throws IOException {
    long capacity = lab.shrink(100_000_000);
    Table table = new Table("ns a key", "before", "after", "times as fast (target)");
    addsAfterSync(lab, capacity, "single calls", Numbers::addEachTo, table);
    addsAfterSync(lab, capacity, "batches", Numbers::addTo, table);
    return table.section(
        String.format(
            Locale.ROOT,
            "%,d adds just before and after a sync, filter for %,d keys on %s",
            capacity / 100,
            capacity,
            fileSystem()));
  }

  private static void addsAfterSync(
      Lab lab, long capacity, String name, BiConsumer<Numbers, BloomFilter> add, Table table)
      throws IOException {
    long keys = capacity / 100;
    // A round has three runs: the one after a sync, one that dirties what is left, the one before.
    double[][] nanos = new double[3][ROUNDS];
    try (SketchStore store = lab.newStore()) {
      BloomFilter filter = store.bloom("filter", capacity, 0.01);
      long next = 5 * keys;
      add.accept(new Numbers(0, next), filter);
      for (int round = 0; round < ROUNDS; round++) {
        filter.sync();
        for (double[] run : nanos) {
          Numbers numbers = new Numbers(next, keys);
          run[round] = Lab.nanos(() -> add.accept(numbers, filter)) / keys;
          next += keys;
        }
      }
    }
    double after = Quantiles.median().compute(nanos[0]);
    double before = Quantiles.median().compute(nanos[2]);
    table.add(name, number(before), number(after), lab.targets().judge(before / after, 1 / 1.5));
  }

  /**
   * Adds for 400 iterations, a minute by default, or until the filter is full. Every add is timed,
   * so the figures include a reading of the clock. An add starts when the last has returned.
   */
  static String ingest(Lab lab, boolean hugePages) throws IOException {
    long capacity = lab.shrink(1_000_000_000);
    Duration length = Duration.ofMillis(400L * lab.millis());
    Duration interval = length.dividedBy(12);
    Path directory = Workspace.newScratchDirectory();
    Histogram latencies = new Histogram(Duration.ofHours(1).toNanos(), 2);
    Table table =
        new Table(
            "one thread, single calls",
            "seconds",
            "million adds a second",
            "median ns",
            "p99 ns",
            "p99.9 ns",
            "longest ms");
    SketchStore.Builder options = SketchStore.builder(directory).syncEvery(interval);
    try (SketchStore store = (hugePages ? options.hugePages() : options).open()) {
      BloomFilter filter = store.bloom("filter", capacity, 0.01);
      long limit = length.toNanos();
      long start = System.nanoTime();
      long last = start;
      long adds = 0;
      while (last - start < limit && adds < capacity) {
        filter.add(Keys.number(adds++));
        long now = System.nanoTime();
        latencies.recordValue(now - last);
        last = now;
      }
      table.add(
          String.format(Locale.ROOT, "%,d adds", adds),
          number((last - start) / 1e9),
          number(1e3 * adds / (last - start)),
          number((double) latencies.getValueAtPercentile(50)),
          number((double) latencies.getValueAtPercentile(99)),
          number((double) latencies.getValueAtPercentile(99.9)),
          number(latencies.getMaxValue() / 1e6));
    }
    return table.section(
        String.format(
            Locale.ROOT,
            "Ingest into a filter for %,d keys on %s, with %,d ms between syncs",
            capacity,
            fileSystem() + (hugePages ? " in huge pages" : ""),
            interval.toMillis()));
  }

  /** Adds for ten intervals of a background sync, slowly and at full speed. */
  static String writeBack(Lab lab) throws IOException {
    long capacity = lab.shrink(100_000_000);
    Duration interval = Duration.ofMillis(lab.millis() * 20L / 3);
    Table table = new Table("writer", "adds a second", "MB written");
    for (String writer : List.of("quiet", "busy, single calls", "busy, batches")) {
      try (SketchStore store =
          SketchStore.builder(Workspace.newScratchDirectory()).syncEvery(interval).open()) {
        BloomFilter filter =
            store.openOrCreate("filter", BloomSpec.of(capacity, 0.01).allowingOverfill());
        long step = writer.equals("quiet") ? 1 : 10_000;
        long before = bytesWritten();
        long start = System.nanoTime();
        long adds = 0;
        for (; System.nanoTime() - start < 10 * interval.toNanos(); adds += step) {
          Numbers numbers = new Numbers(adds, step);
          if (writer.endsWith("batches")) {
            numbers.addTo(filter);
          } else {
            numbers.addEachTo(filter);
          }
          LockSupport.parkNanos(step == 1 ? interval.toNanos() / 100 : 0);
        }
        double rate = 1e9 * adds / (System.nanoTime() - start);
        table.add(writer, number(rate), number((bytesWritten() - before) / 1e6));
      }
    }
    return table.section(
        String.format(
            Locale.ROOT,
            "A filter for %,d keys on %s, with %,d ms between syncs",
            capacity,
            fileSystem(),
            interval.toMillis()));
  }

  private static long bytesWritten() throws IOException {
    String field = "write_bytes: ";
    return Files.readAllLines(Path.of("/proc/self/io")).stream()
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.substring(field.length())))
        .sum();
  }

  private static String fileSystem() throws IOException {
    return Files.getFileStore(Workspace.newScratchDirectory()).type();
  }
}
