package io.sketchbook.cli;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.Kept;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.StandardOutput;
import java.io.IOException;
import java.util.Optional;
import org.agrona.collections.LongHashSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
      "  sketchbook dedupe customers --csv-column email january.csv february.csv",
      "  sketchbook dedupe seen --dry-run batch | load && sketchbook dedupe seen batch > /dev/null"
    })
final class DedupeCommand extends KeyCommand {
  private static final double DEFAULT_FPP = 1e-9;

  @Mixin private FilterOptions options;

  @Option(names = "--dry-run", description = "Print the new lines, and record nothing.")
  private boolean dryRun;

  @Override
  int run(InputFiles input) throws IOException {
    RecordSink sink = console().newSink();
    sink.startOnFreshLines();
    try {
      if (dryRun) {
        preview(input, sink);
      } else {
        dedupe(input, sink);
      }
    } catch (StandardOutput.ClosedException e) {
      console().tell("the output was closed early; the lines left unread will come again");
      return Main.FAILURE;
    }
    return Main.SUCCESS;
  }

  private void dedupe(InputFiles input, RecordSink sink) throws IOException {
    try (SketchStore store = openOrCreateStore()) {
      MembershipFilter filter = find(store).orElseGet(() -> store.openOrCreate(name, newSpec()));
      try (Debts debts = new Debts(store, filter);
          Deduplicator deduplicator = new Deduplicator(filter, debts, sink)) {
        read(input, filter, Kept.RECORDS, deduplicator);
      }
    }
  }

  private void preview(InputFiles input, RecordSink sink) throws IOException {
    try (SketchStore store = storeExists() ? openStoreReadOnly() : null) {
      MembershipFilter filter = store == null ? null : find(store).orElse(null);
      LongHashSet owed = new LongHashSet();
      if (store != null && filter != null) {
        owed = new JournalDirectory(store).accountOf(filter).peekDebts();
      } else {
        newSpec(); // Refuses the options that a real run would.
      }
      read(input, filter, Kept.RECORDS, new Preview(filter, owed, sink));
    }
    sink.awaitDelivery();
  }

  private Optional<MembershipFilter> find(SketchStore store) {
    return store.find(name, Sketch.class).map(this::requireFit);
  }

  private MembershipFilter requireFit(Sketch found) {
    MembershipFilter filter = require(found, MembershipFilter.class, "dedupe needs a filter");
    if (filter instanceof CountingBloomFilter) {
      throw new IllegalArgumentException(
          "'" + name + "' is a counting filter, which cannot tell who was first; use another name");
    }
    options.requireMetBy(name, filter.spec());
    return filter;
  }

  private SketchSpec<? extends MembershipFilter> newSpec() {
    double fpp = options.fppOr(DEFAULT_FPP);
    return options.window == null
        ? ScalableBloomSpec.of(options.capacity(), fpp)
        : ExpiringBloomSpec.of(options.capacity(), fpp, options.window);
  }
}
