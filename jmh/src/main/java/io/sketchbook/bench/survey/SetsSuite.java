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
    Numbers absent = new Numbers(count, count);
    Table table =
        new Table("ns a key", "fingerprint set", "peer", "peer's ns", "times as fast (target)");
    try (SketchStore store = lab.newStore()) {
      Race race = new Race(lab, store, keys, table);
      FilterSpec<?> scalable = ScalableBloomSpec.of(FIRST_GUESS, FPP);
      double batches = race.fill("set", FingerprintSetSpec.of(), keys::addTo);
      race.add(
          "adds in batches, from empty",
          batches,
          "scalable filter",
          race.fill("peer", scalable, keys::addTo),
          2.5);
      race.add(
          "adds in batches, from empty",
          batches,
          "`LongOpenHashSet`",
          race.time(() -> fillOnHeap(count)),
          2);
      race.add(
          "present keys in batches",
          race.ask("set", keys),
          "scalable filter",
          race.ask("peer", keys),
          2);
      race.add(
          "absent keys in batches",
          race.ask("set", absent),
          "scalable filter",
          race.ask("peer", absent),
          2);
      race.add(
          "single adds, from empty",
          race.fill("set", FingerprintSetSpec.of(), keys::addEachTo),
          "scalable filter",
          race.fill("peer", scalable, keys::addEachTo),
          4);
      race.add(
          "adds in batches, with a size hint",
          race.fill("set", FingerprintSetSpec.of().withSizeHint(count), keys::addTo),
          "fixed filter",
          race.fill("peer", BloomSpec.of(count, FPP), keys::addTo),
          3);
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
    double fill(String name, FilterSpec<?> spec, Consumer<MembershipFilter> adds) {
      return measure(
          () -> {
            store.delete(name);
            MembershipFilter filter = store.openOrCreate(name, spec);
            double nanos = Lab.nanos(() -> adds.accept(filter));
            filter.sync(); // Or its write-back would slow the next contender.
            return nanos;
          });
    }

    double ask(String name, Numbers asked) {
      MembershipFilter filter = store.open(name, MembershipFilter.class);
      return time(() -> asked.foundIn(filter));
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
