package io.sketchbook.bench.filter;

import static io.sketchbook.bench.filter.Contender.BLOOM;
import static io.sketchbook.bench.filter.Contender.DATASKETCHES;
import static io.sketchbook.bench.filter.Contender.FASTFILTER;
import static io.sketchbook.bench.filter.Contender.GUAVA;
import static io.sketchbook.bench.filter.Contender.SPARK;
import static io.sketchbook.bench.keys.Calls.BATCH;
import static io.sketchbook.bench.keys.Calls.LONG;
import static io.sketchbook.bench.keys.Calls.URL;

import io.sketchbook.bench.harness.Chart;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Results;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.keys.Calls;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The fixed Bloom filter, in the cache and far beyond it, on each mapping. */
public final class BloomSuite implements Suite {
  static final long SMALL = 1_000_000;
  static final long LARGE = 100_000_000;

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    Lineup small = new Lineup(Math.min(SMALL, maxKeys));
    Lineup large = new Lineup(Math.min(LARGE, maxKeys));
    Lineup shared = Lineup.forWriters(large.capacity());
    return List.of(
        longs(small),
        longs(large),
        urls(small),
        urls(large),
        batches(small)
            .faster(small.filter(FASTFILTER, LONG), Map.of("present", 1.0, "absent", 1.0))
            .beside(small.floor(true)),
        batches(large)
            .faster(large.filter(GUAVA, LONG), 12)
            .faster(
                large.filter(FASTFILTER, LONG), Map.of("add", 1.5, "present", 2.0, "absent", 2.0))
            .within(large.floor(true), 1.1),
        writers(shared, false),
        writers(shared, true));
  }

  @Override
  public void chart(Lab lab, Results results) {
    String caption = "Nanoseconds to add a long key or find a present one, at 1% false positives.";
    for (long keys : List.of(SMALL, LARGE)) {
      Lineup lineup = new Lineup(lab.shrink(keys));
      Chart.Panel panel =
          lab.chart("bloom", caption)
              .panel(String.format(Locale.ROOT, "%,d keys", lineup.capacity()), "add", "present");
      Stream.of(BATCH, LONG)
          .forEach(calls -> panel.ours(results, lineup.filter(BLOOM, calls).onEachMapping()));
      Stream.of(FASTFILTER, DATASKETCHES, SPARK, GUAVA)
          .forEach(peer -> panel.peers(results, lineup.filter(peer, LONG)));
    }
  }

  private static Comparison longs(Lineup lineup) {
    return singleCalls("`long` keys", lineup, LONG, 5)
        .faster(lineup.filter(SPARK, LONG), 2)
        .beside(lineup.filter(FASTFILTER, LONG))
        .beside(lineup.floor(false));
  }

  private static Comparison urls(Lineup lineup) {
    return singleCalls("URL-like `String` keys", lineup, URL, 2.5);
  }

  private static Comparison singleCalls(String keys, Lineup lineup, Calls calls, double overGuava) {
    return lineup
        .compare("Single calls with " + keys, lineup.filter(BLOOM, calls).onEachMapping())
        .faster(lineup.filter(GUAVA, calls), overGuava)
        .faster(lineup.filter(DATASKETCHES, calls), 2);
  }

  private static Comparison batches(Lineup lineup) {
    return lineup.compare("Batches of `long` keys", lineup.filter(BLOOM, BATCH).onEachMapping());
  }

  private static Comparison writers(Lineup lineup, boolean batched) {
    return new Comparison(
            lineup.title("Writing processes, " + (batched ? "in batches" : "with single calls")),
            List.of("add"),
            lineup.writers("two processes", 2, batched))
        .faster(lineup.writers("one process", 1, batched), 1.7);
  }
}
