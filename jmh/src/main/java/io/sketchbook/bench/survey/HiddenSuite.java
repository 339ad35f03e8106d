package io.sketchbook.bench.survey;

import static io.sketchbook.bench.count.Contender.COUNT_MIN;
import static io.sketchbook.bench.count.Contender.HLL;
import static io.sketchbook.bench.count.Contender.RING;
import static io.sketchbook.bench.count.Contender.SLIDING_COUNT_MIN;
import static io.sketchbook.bench.count.Contender.SLIDING_HLL;
import static io.sketchbook.bench.count.Contender.SLIDING_TOP_K;
import static io.sketchbook.bench.count.Contender.TOP_K;
import static io.sketchbook.bench.filter.Contender.BLOOM;
import static io.sketchbook.bench.filter.Contender.COUNTING;
import static io.sketchbook.bench.filter.Contender.EXPIRING;
import static io.sketchbook.bench.filter.Contender.GROWN;
import static io.sketchbook.bench.keys.Calls.BATCH;
import static io.sketchbook.bench.keys.Calls.LONG;
import static io.sketchbook.bench.keys.Calls.URL;

import io.sketchbook.bench.count.CountsSuite;
import io.sketchbook.bench.filter.Lineup;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.keys.Calls;
import java.util.List;
import java.util.function.Function;

/** What microbenchmarks hide: mixed use, virtual threads, the disk, and great size. */
public final class HiddenSuite implements Suite {
  @Override
  public List<Comparison> comparisons(long maxKeys) {
    Lineup lineup = new Lineup(Math.min(1_000_000, maxKeys));
    return List.of(
        mixed("add", LONG, calls -> lineup.filter(BLOOM, calls)),
        mixed("present", LONG, calls -> lineup.filter(BLOOM, calls)),
        mixed("present", URL, calls -> lineup.filter(BLOOM, calls)),
        mixed("add", BATCH, calls -> lineup.filter(BLOOM, calls)),
        mixed("add", URL, calls -> lineup.filter(GROWN, calls)),
        mixed("add", LONG, calls -> lineup.filter(COUNTING, calls)),
        mixed("present", BATCH, calls -> lineup.filter(EXPIRING, calls)),
        mixed("add", LONG, calls -> HLL.entrant(0, calls, 1)),
        mixed("add", LONG, calls -> COUNT_MIN.entrant(CountsSuite.NARROW, calls, 1)),
        mixed("add", CountsSuite.ZIPF, calls -> TOP_K.entrant(100, calls, 1)),
        mixed("add", LONG, calls -> SLIDING_HLL.entrant(0, calls, 1)),
        mixed("add", LONG, calls -> SLIDING_COUNT_MIN.entrant(CountsSuite.NARROW, calls, 1)),
        mixed("add", CountsSuite.ZIPF, calls -> SLIDING_TOP_K.entrant(100, calls, 1)),
        mixed("query", LONG, calls -> RING.entrant(100, calls, 1)));
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("virtual-threads", VirtualThreads::run),
        new Experiment("merge-large", WholeSketchCalls::largeFilter),
        new Experiment("after-sync", Syncs::addsAfterSync),
        new Experiment("ingest", lab -> Syncs.ingest(lab, false)),
        new Experiment("ingest-huge-pages", lab -> Syncs.ingest(lab, true)),
        new Experiment("write-back", Syncs::writeBack),
        new Experiment("replace", Replacement::stall),
        new Experiment("many-sketches", ManySketches::addsByName),
        new Experiment("cold-start", ColdStart::run),
        new Experiment("open", GreatSizes::open),
        new Experiment("billion", GreatSizes::billionKeys));
  }

  private static Comparison mixed(String operation, Calls calls, Function<Calls, Entrant> entrant) {
    Entrant alone = entrant.apply(calls);
    String title = "Mixed use: " + alone.name() + ", " + operation + ", " + calls.title();
    return new Comparison(title, List.of(operation), entrant.apply(calls.inMixedUse()))
        .within(alone, 1.25);
  }
}
