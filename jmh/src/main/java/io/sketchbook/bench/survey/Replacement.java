package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.keys.Keys;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** How long a reader with a large heap stands still when another process replaces its filter. */
final class Replacement {
  private static final double TARGET_MILLIS = 50;
  private static final int LIVE_BYTES_PER_KEY = 4;

  private Replacement() {}

  static String stall(Lab lab) throws IOException, InterruptedException {
    long capacity = lab.shrink(1_000_000_000);
    Table table =
        new Table(
            "mapping",
            "longest query ms",
            "with no replacement",
            "collections",
            "times as short (target)");
    for (String mapping : Entrant.MAPPINGS) {
      try (SketchStore store = lab.newStore()) {
        store.bloom("live", capacity, 0.01).close();
        store.bloom("staged", capacity, 0.01).close();
        String[] figures = replaceUnderReader(store, mapping, capacity, lab).split(" ", -1);
        double millis = Long.parseLong(figures[0]) / 1e6;
        table.add(
            mapping,
            number(millis),
            number(Long.parseLong(figures[1]) / 1e6),
            figures[2],
            lab.targets().judge(TARGET_MILLIS / millis, 1.0));
      }
    }
    return table.section(
        String.format(
            Locale.ROOT,
            "Replacing a filter for %,d keys under a reader with %,d MB of live heap",
            capacity,
            capacity * LIVE_BYTES_PER_KEY / 1_000_000));
  }

  private static String replaceUnderReader(
      SketchStore store, String mapping, long capacity, Lab lab)
      throws IOException, InterruptedException {
    Process reader =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + (capacity * LIVE_BYTES_PER_KEY * 3 / 2 + (256 << 20)),
                "-Dsketchbook.mapping=" + mapping,
                "-cp",
                System.getProperty("java.class.path"),
                Replacement.class.getName(),
                store.directory().toString(),
                Long.toString(capacity),
                Long.toString(40L * lab.millis()))
            .redirectError(Redirect.INHERIT)
            .start();
    try (BufferedReader lines = reader.inputReader(UTF_8)) {
      String figures = null;
      if (lines.readLine() != null) {
        // As if just built. The kernel may have dropped pages that nobody used meanwhile.
        store.verify("staged");
        store.replace("live", "staged");
        figures = lines.readLine();
      }
      if (figures == null) {
        throw new IOException("the reader failed; its errors are in the log");
      }
      return figures;
    } finally {
      reader.destroyForcibly().waitFor();
    }
  }

  /**
   * The reader. It says when it is warm, and later prints its longest queries and its collections.
   */
  public static void main(String[] args) {
    long capacity = Long.parseLong(args[1]);
    long nanos = Long.parseLong(args[2]) * 1_000_000;
    Object[] live = new Object[(int) (capacity * LIVE_BYTES_PER_KEY / 128)];
    Arrays.setAll(live, i -> new byte[108]);
    try (SketchStore store = SketchStore.openReadOnly(Path.of(args[0]))) {
      BloomFilter filter = store.open("live", BloomFilter.class);
      longestQuery(filter, nanos / 3);
      long undisturbed = longestQuery(filter, nanos);
      long before = collections();
      System.out.println("warm");
      long longest = longestQuery(filter, nanos);
      System.out.println(longest + " " + undisturbed + " " + (collections() - before));
    } finally {
      Reference.reachabilityFence(live);
    }
  }

  private static long longestQuery(BloomFilter filter, long nanos) {
    long longest = 0;
    long start = System.nanoTime();
    for (long key = 0, last = start; last - start < nanos; key++) {
      if (filter.mightContain(Keys.number(key))) {
        throw new IllegalStateException("an empty filter holds a key");
      }
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    return longest;
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
