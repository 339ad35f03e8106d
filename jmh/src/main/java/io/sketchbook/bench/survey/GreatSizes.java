package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.LongStream;

/** Filters of gigabytes. */
final class GreatSizes {
  private static final int PARTS = 100;

  private GreatSizes() {}

  /**
   * Times opening a store and its filter and asking for one key, with the file in the page cache.
   */
  static String open(Lab lab) throws IOException {
    Table table = new Table("filter", "MB", "seconds to create", "µs to open");
    // The small one goes first and last, so that the JIT's progress cannot pass for an effect.
    for (long capacity : new long[] {10_000, lab.shrink(7_750_000_000L), 10_000}) {
      Path directory;
      double creating;
      long bytes;
      try (SketchStore store = lab.newStore()) {
        directory = store.directory();
        creating = Lab.nanos(() -> store.bloom("filter", capacity, 0.01));
        bytes = store.open("filter", BloomFilter.class).sizeInBytes();
      }
      double opening = lab.median(() -> openAndAsk(directory));
      table.add(
          String.format(Locale.ROOT, "%,d keys", capacity),
          number(bytes / 1e6),
          number(creating / 1e9),
          number(opening / 1e3));
    }
    return table.section("Opening a filter, up to its first answer");
  }

  private static double openAndAsk(Path directory) {
    long start = System.nanoTime();
    try (SketchStore store = SketchStore.open(directory)) {
      store.open("filter", BloomFilter.class).mightContain(1L);
      return (double) (System.nanoTime() - start);
    }
  }

  /** Fills a filter on all cores, then asks for a hundredth of its keys and for as many others. */
  static String billionKeys(Lab lab) throws IOException {
    long part = lab.shrink(1_000_000_000) / PARTS;
    long capacity = part * PARTS;
    Table table =
        new Table(
            "keys",
            "MB",
            "seconds to fill",
            "keys asked for",
            "added ones missed",
            "false positives",
            "predicted",
            "`approximateCount`");
    try (SketchStore store = lab.newStore()) {
      BloomFilter filter = store.bloom("filter", capacity, 0.01);
      double filling =
          Lab.nanos(
              () ->
                  LongStream.range(0, PARTS)
                      .parallel()
                      .forEach(i -> new Numbers(i * part, part).addTo(filter)));
      table.add(
          String.format(Locale.ROOT, "%,d", capacity),
          number(filter.sizeInBytes() / 1e6),
          number(filling / 1e9),
          String.format(Locale.ROOT, "%,d", part),
          Long.toString(part - new Numbers(0, part).foundIn(filter)),
          String.format(
              Locale.ROOT, "%.3f%%", 100.0 * new Numbers(capacity, part).foundIn(filter) / part),
          String.format(Locale.ROOT, "%.3f%%", 100 * filter.spec().predictedFpp()),
          String.format(Locale.ROOT, "%,d", filter.approximateCount()));
    }
    return table.section("A full filter at 1%, filled in batches on all cores");
  }
}
