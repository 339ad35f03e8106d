package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.BloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.keys.Keys;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/**
 * The fingerprint set beside the filters that it replaces. Each figure has all its rebuilds in it.
 */
public final class SetsSuite implements Suite {
  private static final double FPP = 1e-9;
  private static final long FIRST_GUESS = 10_000;
  private static final String NAME = "keys";
  private static final String SCALABLE = "scalable filter";

  /** Up to this size a figure is a median, and beyond it one run. */
  private static final long REPEATED_UP_TO = 1_000_000;

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    return List.of();
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("set-small", lab -> addsAndQueries(lab, lab.shrink(1_000_000))),
        new Experiment("set-large", lab -> addsAndQueries(lab, lab.shrink(100_000_000))),
        new Experiment("set-stalls", SetStalls::run),
        new Experiment("set-expiry-small", lab -> SetExpiry.run(lab, lab.shrink(1_000_000))),
        new Experiment("set-expiry-large", lab -> SetExpiry.run(lab, lab.shrink(20_000_000))));
  }

  private static String addsAndQueries(Lab lab, long count) throws IOException {
    Numbers keys = new Numbers(0, count);
    Table table =
        new Table("ns a key", "fingerprint set", "peer", "peer's ns", "times as fast (target)");
    try (SketchStore store = lab.newStore()) {
      Race race = new Race(lab, store, keys, table);
      FilterSpec<?> scalable = ScalableBloomSpec.of(FIRST_GUESS, FPP);
      double[] batches = race.fillAndAsk(FingerprintSetSpec.of());
      double[] theirBatches = race.fillAndAsk(scalable);
      double onHeap = race.time(() -> fillOnHeap(count));
      double singles = race.fill(FingerprintSetSpec.of(), keys::addEachTo);
      double theirSingles = race.fill(scalable, keys::addEachTo);
      race.add("adds in batches, from empty", batches[0], SCALABLE, theirBatches[0], 2.5);
      race.add("adds in batches, from empty", batches[0], "`LongOpenHashSet`", onHeap, 2);
      race.add("present keys in batches", batches[1], SCALABLE, theirBatches[1], 2);
      race.add("absent keys in batches", batches[2], SCALABLE, theirBatches[2], 2);
      race.add("single adds, from empty", singles, SCALABLE, theirSingles, 4);
      double hinted = race.fill(FingerprintSetSpec.of().withSizeHint(count), keys::addTo);
      double fixed = race.fill(BloomSpec.of(count, FPP), keys::addTo);
      race.add("adds in batches, with a size hint", hinted, "fixed filter", fixed, 3);
      lab.chart("dedupe", "Nanoseconds a long key, on one thread. Adds include all growth.")
          .panel(String.format(Locale.ROOT, "%,d keys", count), "add", "present", "absent")
          .ours("Fingerprint set, size hint, batches", hinted)
          .ours("Fingerprint set, batches", batches)
          .ours("Fingerprint set", singles)
          .peer("Scalable Bloom at 1e-9, batches", theirBatches)
          .peer("Scalable Bloom at 1e-9", theirSingles)
          .peer("fastutil LongOpenHashSet", onHeap);
    }
    return table.section(
        String.format(Locale.ROOT, "A fingerprint set of %,d keys, beside filters at 1e-9", count));
  }

  private static void fillOnHeap(long count) {
    LongOpenHashSet set = new LongOpenHashSet();
    for (long index = 0; index < count; index++) {
      set.add(Keys.number(index));
    }
    if (set.size() != count) {
      throw new IllegalStateException("the keys are not distinct");
    }
  }

  private record Race(Lab lab, SketchStore store, Numbers keys, Table table) {
    /** Times the adds to a new sketch, but not its creation. */
    double fill(FilterSpec<?> spec, Consumer<MembershipFilter> adds) {
      return measure(
          () -> {
            store.delete(NAME);
            MembershipFilter filter = store.openOrCreate(NAME, spec);
            double nanos = Lab.nanos(() -> adds.accept(filter));
            filter.sync(); // Or its write-back would slow the next contender.
            return nanos;
          });
    }

    /** Returns the times, in batches, of the adds and of queries for present and absent keys. */
    double[] fillAndAsk(FilterSpec<?> spec) {
      double adds = fill(spec, keys::addTo);
      MembershipFilter filter = store.open(NAME, MembershipFilter.class);
      Numbers absent = new Numbers(keys.count(), keys.count());
      return new double[] {
        adds, time(() -> keys.foundIn(filter)), time(() -> absent.foundIn(filter))
      };
    }

    double time(Runnable work) {
      return measure(() -> Lab.nanos(work));
    }

    void add(String what, double ours, String peer, double theirs, double target) {
      table.add(
          what, number(ours), peer, number(theirs), lab.targets().judge(theirs / ours, target));
    }

    private double measure(DoubleSupplier nanos) {
      return (keys.count() <= REPEATED_UP_TO ? lab.median(nanos) : nanos.getAsDouble())
          / keys.count();
    }
  }
}
