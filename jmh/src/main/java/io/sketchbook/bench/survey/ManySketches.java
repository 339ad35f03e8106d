package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Adds by name, at random, to fewer and to more sketches than a store keeps mapped. */
final class ManySketches {
  private static final int ADDS = 200_000;

  private ManySketches() {}

  static String addsByName(Lab lab) throws IOException {
    int mapped = (int) Math.max(16, lab.shrink(16_384_000) / 1000);
    Table table = new Table("sketches", "thousand adds a second");
    try (SketchStore store =
        SketchStore.builder(Workspace.newScratchDirectory()).maxMappedSketches(mapped).open()) {
      for (int count : List.of(mapped * 125 / 128, mapped * 625 / 512)) {
        List<String> names = IntStream.range(0, count).mapToObj(i -> "page/" + i).toList();
        names.forEach(name -> store.hyperLogLog(name).add(name));
        SplittableRandom random = new SplittableRandom(1);
        Runnable adds =
            () -> {
              for (int i = 0; i < ADDS; i++) {
                store.hyperLogLog(names.get(random.nextInt(count))).add(random.nextLong());
              }
            };
        table.add(number(count), number(1e6 * ADDS / lab.median(() -> Lab.nanos(adds))));
      }
    }
    return table.section(
        String.format(Locale.ROOT, "HyperLogLogs asked for by name, with %,d mapped", mapped));
  }
}
