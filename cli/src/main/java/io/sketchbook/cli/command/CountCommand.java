package io.sketchbook.cli.command;

import io.sketchbook.Bounds;
import io.sketchbook.DistinctCounts;
import io.sketchbook.HyperLogLog;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.MembershipFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.option.SpanOption;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "count",
    description = {
      "Print the number of distinct keys in the union of hll sketches.",
      "Also takes keyed-hll sketches, for the keys of all their groups, one sliding-hll, or one filter."
    },
    footer = {
      "  sketchbook count monday tuesday",
      "  sketchbook count online --last 5m",
      "  sketchbook count --prefix visitors/2025-01 --bounds"
    })
final class CountCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketches.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;
  @Mixin private SpanOption last;

  @Option(
      names = "--bounds",
      description = "Print estimate<TAB>lower<TAB>upper, a range that is right 95 times in 100.")
  private boolean withBounds;

  @Override
  public Integer call() throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      console().print(count(store, prefix.selectAtLeastOne(store, names)) + "\n");
    }
    return ExitStatus.SUCCESS;
  }

  private String count(SketchStore store, List<String> chosen) {
    Sketch first = store.open(chosen.get(0), Sketch.class);
    Optional<Duration> span = last.spanFor(first);
    lostAddsWarning().check(store, chosen);
    if (first instanceof MembershipFilter filter && chosen.size() == 1 && !withBounds) {
      return Long.toString(filter.approximateCount());
    }
    Bounds bounds;
    if (first instanceof SlidingHyperLogLog sliding && chosen.size() == 1) {
      bounds = sliding.bounds(span.orElseThrow());
    } else if (first instanceof KeyedHyperLogLog) {
      DistinctCounts union =
          DistinctCounts.unionOf(
              openAll(
                  store,
                  chosen,
                  KeyedHyperLogLog.class,
                  "a keyed-hll is counted only with its own kind"));
      bounds = Progress.compute(console(), "counting", union::totalBounds);
    } else {
      require(
          first,
          HyperLogLog.class,
          "count needs hll sketches, keyed-hll sketches, one sliding-hll alone,"
              + " or one filter and no --bounds");
      bounds = store.unionBounds(chosen);
    }
    return bounds.estimate() + (withBounds ? "\t" + bounds.lower() + "\t" + bounds.upper() : "");
  }
}
