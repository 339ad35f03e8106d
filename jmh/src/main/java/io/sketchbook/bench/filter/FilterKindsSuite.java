package io.sketchbook.bench.filter;

import static io.sketchbook.bench.filter.Contender.BLOOM;
import static io.sketchbook.bench.filter.Contender.COMMONS_COUNTING;
import static io.sketchbook.bench.filter.Contender.COUNTING;
import static io.sketchbook.bench.filter.Contender.EXPIRING;
import static io.sketchbook.bench.filter.Contender.GROWN;
import static io.sketchbook.bench.filter.Contender.GUAVA;
import static io.sketchbook.bench.filter.Contender.SCALABLE;
import static io.sketchbook.bench.keys.Calls.BATCH;
import static io.sketchbook.bench.keys.Calls.LONG;

import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Suite;
import java.util.List;
import java.util.stream.Stream;

/** The filters that grow, count and expire, with {@code long} keys, on the default mapping. */
public final class FilterKindsSuite implements Suite {
  @Override
  public List<Comparison> comparisons(long maxKeys) {
    // Between these sizes a filter is in and out of the last cache, and its times are erratic.
    Stream<Comparison> layered =
        Stream.of(BloomSuite.SMALL, BloomSuite.LARGE)
            .map(keys -> new Lineup(Math.min(keys, maxKeys)))
            .distinct()
            .flatMap(FilterKindsSuite::layered);
    return Stream.concat(layered, counting(new Lineup(Math.min(10_000_000, maxKeys)))).toList();
  }

  private static Stream<Comparison> layered(Lineup lineup) {
    return Stream.of(
        lineup
            .compare("Scalable before it grows, single calls", lineup.filter(SCALABLE, LONG))
            .within(lineup.filter(BLOOM, LONG), 1.3),
        lineup
            .compare("Scalable before it grows, batches", lineup.filter(SCALABLE, BATCH))
            .within(lineup.filter(BLOOM, BATCH), 1.3),
        lineup
            .compare(
                "Scalable grown 100-fold (adds: 50- to 75-fold), batches",
                lineup.filter(GROWN, BATCH))
            .faster(lineup.filter(GUAVA, LONG), 2),
        lineup
            .compare("Expiring, batches", lineup.filter(EXPIRING, BATCH))
            .within(lineup.filter(BLOOM, BATCH), 2.5));
  }

  private static Stream<Comparison> counting(Lineup lineup) {
    return Stream.of(
        lineup
            .compare("Counting, single calls", lineup.filter(COUNTING, LONG))
            .faster(lineup.filter(COMMONS_COUNTING, LONG), 2),
        lineup
            .compare("Counting, batches", lineup.filter(COUNTING, BATCH))
            .faster(lineup.filter(COMMONS_COUNTING, LONG), 2));
  }
}
