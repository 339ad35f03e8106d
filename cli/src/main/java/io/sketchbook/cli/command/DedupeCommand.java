package io.sketchbook.cli.command;

import io.sketchbook.CountingBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.dedupe.Deduplicator;
import io.sketchbook.cli.dedupe.DryRunDeduplicator;
import io.sketchbook.cli.dedupe.JournalDirectory;
import io.sketchbook.cli.dedupe.OwedLines;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.option.FilterOptions;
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
      "Creates NAME if needed: a fingerprint-set, which needs no sizing, or with --fpp a Bloom"
          + " filter. If a run is cut short, the next run on the same input prints what it missed."
    },
    footer = {
      "  tail -f access.log | sketchbook dedupe seen",
      "  sketchbook dedupe alerts --window 24h alerts.log",
      "  sketchbook dedupe customers --csv-column email january.csv february.csv",
      "  sketchbook dedupe seen --dry-run batch | load && sketchbook dedupe seen batch > /dev/null"
    })
final class DedupeCommand extends KeyCommand {
  @Mixin private FilterOptions options;

  @Option(names = "--dry-run", description = "Print the new lines, and record nothing.")
  private boolean dryRun;

  @Override
  int run(InputFiles input) throws IOException {
    RecordSink sink = newSink();
    sink.startOnFreshLines();
    try {
      if (dryRun) {
        dryRun(input, sink);
      } else {
        dedupe(input, sink);
      }
    } catch (StandardOutput.ClosedException e) {
      console().tell("the output was closed early; the lines left unread will come again");
      return ExitStatus.FAILURE;
    }
    return ExitStatus.SUCCESS;
  }

  private void dedupe(InputFiles input, RecordSink sink) throws IOException {
    try (SketchStore store = openOrCreateStore()) {
      MembershipFilter filter = find(store).orElseGet(() -> create(store));
      try (OwedLines owed = new OwedLines(store, filter);
          Deduplicator deduplicator = new Deduplicator(filter, owed, sink)) {
        read(input, filter, RetainedText.RECORDS, deduplicator);
      }
    }
  }

  private void dryRun(InputFiles input, RecordSink sink) throws IOException {
    try (SketchStore store = storeExists() ? openStoreReadOnly() : null) {
      MembershipFilter filter = store == null ? null : find(store).orElse(null);
      LongHashSet owed = new LongHashSet();
      if (store != null && filter != null) {
        owed = new JournalDirectory(store).peekOwed(filter);
      } else {
        newSpec(); // Refuses the options that a real run would.
      }
      read(input, filter, RetainedText.RECORDS, new DryRunDeduplicator(filter, owed, sink));
    }
    sink.awaitDelivery();
  }

  private Optional<MembershipFilter> find(SketchStore store) {
    return store.find(name, Sketch.class).map(this::requireUsable);
  }

  private MembershipFilter create(SketchStore store) {
    try {
      return store.openOrCreate(name, newSpec());
    } catch (IllegalArgumentException refused) {
      // A run with other options may just have created a sketch that meets ours too.
      return find(store).orElseThrow(() -> refused);
    }
  }

  private MembershipFilter requireUsable(Sketch found) {
    MembershipFilter filter = require(found, MembershipFilter.class, "dedupe needs a filter");
    if (filter instanceof CountingBloomFilter) {
      throw new IllegalArgumentException(
          "'" + name + "' is a counting filter, which cannot tell who was first; use another name");
    }
    options.requireMetBy(name, filter.spec());
    return filter;
  }

  private SketchSpec<? extends MembershipFilter> newSpec() {
    Double fpp = options.fpp;
    if (fpp == null) {
      return options.fingerprintSet();
    }
    return options.window == null
        ? ScalableBloomSpec.of(options.capacity(), fpp)
        : ExpiringBloomSpec.of(options.capacity(), fpp, options.window);
  }
}
