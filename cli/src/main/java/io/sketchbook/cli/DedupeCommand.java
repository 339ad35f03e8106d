package io.sketchbook.cli;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.Kept;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "dedupe",
    description = {
      "Print each line that no process has given to NAME before.",
      "Creates NAME if needed: a filter at --fpp 1e-9 that grows or, with --window, forgets. If a run is cut short, the next run on the same"
          + " input prints what it missed."
    },
    footer = {
      "  tail -f access.log | sketchbook dedupe seen",
      "  sketchbook dedupe alerts --window 24h --capacity 10M alerts.log",
      "  sketchbook dedupe customers --csv-column email january.csv february.csv"
    })
final class DedupeCommand extends KeyCommand {
  private static final double DEFAULT_FPP = 1e-9;

  @Mixin private FilterOptions options;

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openOrCreateStore()) {
      MembershipFilter filter =
          store
              .find(name, Sketch.class)
              .map(found -> require(found, MembershipFilter.class, "dedupe needs a filter"))
              .orElseGet(() -> create(store));
      if (filter instanceof CountingBloomFilter) {
        throw new IllegalArgumentException(
            "'"
                + name
                + "' is a counting filter, which cannot tell who was first; use another name");
      }
      options.requireMetBy(name, filter.spec());
      try (Journal journal = Journal.open(store, filter)) {
        Deduplicator deduplicator = new Deduplicator(filter, journal);
        read(
            input,
            filter,
            Kept.RECORDS,
            deduplicator::lookUp,
            chunk -> deduplicator.printNew(chunk, console().out()));
      }
    }
    return Main.SUCCESS;
  }

  private MembershipFilter create(SketchStore store) {
    double fpp = options.fppOr(DEFAULT_FPP);
    return options.window == null
        ? store.openOrCreate(name, ScalableBloomSpec.of(options.capacity(), fpp))
        : store.openOrCreate(name, ExpiringBloomSpec.of(options.capacity(), fpp, options.window));
  }
}
