package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.BloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The first adds after a reboot, when none of a sketch's file is in the page cache. */
final class ColdStart {
  private static final String NAME = "filter";

  private ColdStart() {}

  static String run(Lab lab) throws IOException, InterruptedException {
    Table table =
        new Table(
            "seconds", "MB", "file not in the cache", "in the cache", "reading the file once");
    long adds = lab.shrink(1_000_000) / 4;
    time(lab, table, "Bloom filter", BloomSpec.of(lab.shrink(1_000_000_000), 0.01), adds);
    time(
        lab,
        table,
        "fingerprint set",
        FingerprintSetSpec.of().withSizeHint(lab.shrink(100_000_000)),
        adds);
    return table.section("Opening a sketch and making " + adds + " single adds");
  }

  private static void time(Lab lab, Table table, String name, FilterSpec<?> spec, long adds)
      throws IOException, InterruptedException {
    Path directory;
    try (SketchStore store = lab.newStore()) {
      directory = store.directory();
      new Numbers(0, adds).addEachTo(store.openOrCreate(NAME, spec));
    }
    Path file = directory.resolve(NAME + ".sketch");
    evict(file);
    double reading = dd(file, "of=/dev/null", "bs=1M");
    evict(file);
    double cold = openAndAdd(directory, new Numbers(adds, adds));
    double warm = openAndAdd(directory, new Numbers(2 * adds, adds));
    table.add(
        name,
        number(spec.sizeInBytes() / 1e6),
        number(cold / 1e9),
        number(warm / 1e9),
        number(reading / 1e9));
  }

  private static double openAndAdd(Path directory, Numbers keys) {
    try (SketchStore store = SketchStore.open(directory)) {
      return Lab.nanos(() -> keys.addEachTo(store.open(NAME, MembershipFilter.class)));
    }
  }

  /** Java has no call for this. The file is synced and unmapped, so all its pages go. */
  private static void evict(Path file) throws IOException, InterruptedException {
    dd(file, "iflag=nocache", "count=0");
  }

  /** Returns the nanoseconds that {@code dd} takes. */
  private static double dd(Path file, String first, String second)
      throws IOException, InterruptedException {
    List<String> command = List.of("dd", "status=none", "if=" + file, first, second);
    long start = System.nanoTime();
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException(command + " failed");
    }
    return (double) (System.nanoTime() - start);
  }
}
