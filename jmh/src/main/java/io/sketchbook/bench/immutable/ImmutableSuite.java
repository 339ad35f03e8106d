package io.sketchbook.bench.immutable;

import static io.sketchbook.bench.immutable.Contender.GUAVA;
import static io.sketchbook.bench.immutable.Contender.IMMUTABLE;
import static io.sketchbook.bench.immutable.Contender.PARQUET;
import static io.sketchbook.bench.immutable.Contender.XOR8;

import io.sketchbook.bench.harness.Chart;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Results;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The immutable filter's size, queries and builds, and what it costs a live filter beside it. */
public final class ImmutableSuite implements Suite {
  private static final int SMALL = 10_000;
  private static final int MEDIUM = 1_000_000;
  private static final int LARGE = 100_000_000;
  private static final List<String> QUERIES = List.of("present", "absent");

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    int medium = (int) Math.min(MEDIUM, maxKeys);
    int large = (int) Math.min(LARGE, maxKeys);
    return List.of(
        singleCalls(SMALL, 5),
        singleCalls(medium, 5),
        singleCalls(large, 3),
        batches(SMALL).beside(query(XOR8, SMALL, false)),
        batches(medium).beside(query(XOR8, medium, false)),
        batches(large).faster(query(XOR8, large, false), 1.5),
        builds(SMALL),
        builds(medium),
        neighbours(medium, false),
        neighbours(medium, true));
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("immutable-build-large", lab -> oneBuild(lab, LARGE / 10)),
        new Experiment("immutable-build-largest", lab -> oneBuild(lab, LARGE)));
  }

  @Override
  public void chart(Lab lab, Results results) {
    Chart chart = lab.chart("immutable", "Nanoseconds a long key, at 1% false positives.");
    for (int size : List.of(MEDIUM, LARGE)) {
      int keys = (int) lab.shrink(size);
      chart
          .panel(String.format(Locale.ROOT, "Queries, %,d keys", keys), "present", "absent")
          .ours(results, query(IMMUTABLE, keys, true), query(IMMUTABLE, keys, false))
          .peers(
              results,
              query(XOR8, keys, false),
              query(PARQUET, keys, false),
              query(GUAVA, keys, false));
    }
    int keys = (int) lab.shrink(MEDIUM);
    chart
        .panel(String.format(Locale.ROOT, "Builds, %,d keys", keys), "build")
        .ours(results, build(IMMUTABLE, keys))
        .peers(results, build(XOR8, keys), build(PARQUET, keys), build(GUAVA, keys));
  }

  private static Comparison singleCalls(int keys, double overGuava) {
    return new Comparison(title("single calls", keys), QUERIES, query(IMMUTABLE, keys, false))
        .faster(query(GUAVA, keys, false), overGuava)
        .beside(query(PARQUET, keys, false))
        .beside(query(XOR8, keys, false));
  }

  private static Comparison batches(int keys) {
    return new Comparison(title("batches", keys), QUERIES, query(IMMUTABLE, keys, true));
  }

  private static Comparison builds(int keys) {
    return new Comparison(title("builds", keys), List.of("build"), build(IMMUTABLE, keys))
        .faster(build(GUAVA, keys), 2)
        .beside(build(PARQUET, keys))
        .beside(build(XOR8, keys));
  }

  private static Comparison neighbours(int keys, boolean batched) {
    String calls = batched ? "batches" : "single calls";
    return new Comparison(
            title(calls + " of a live Bloom filter beside it", keys),
            List.of("present"),
            live("with immutable filters", keys, batched, true))
        .faster(live("without", keys, batched, false), 1);
  }

  private static Entrant query(Contender contender, int keys, boolean batched) {
    return Entrant.of(contender.title + (batched ? ", batches" : ""), QueryBenchmark.class)
        .with("contender", contender)
        .with("keys", keys)
        .with("batched", batched)
        .needing(new Image(contender, keys));
  }

  private static Entrant build(Contender contender, int keys) {
    return Entrant.of(contender.title, BuildBenchmark.class)
        .with("contender", contender)
        .with("keys", keys);
  }

  private static Entrant live(String name, int keys, boolean batched, boolean withImmutable) {
    return Entrant.of(name, NeighbourBenchmark.class)
        .with("keys", keys)
        .with("batched", batched)
        .with("withImmutable", withImmutable);
  }

  private static String oneBuild(Lab lab, int fullSize) throws IOException {
    int keys = (int) lab.shrink(fullSize);
    Map<Contender, Double> targets = Map.of(GUAVA, 2.0, XOR8, 2.0);
    Table table = new Table("ns a key", "build", "Sketchbook is times as fast (target)");
    double ours = new Image(IMMUTABLE, keys).buildOnce();
    table.add(IMMUTABLE.title, Table.number(ours), "");
    for (Contender peer : List.of(GUAVA, PARQUET, XOR8)) {
      double theirs = new Image(peer, keys).buildOnce();
      table.add(
          peer.title, Table.number(theirs), lab.targets().judge(theirs / ours, targets.get(peer)));
    }
    return table.section(title("one build", keys));
  }

  private static String title(String what, int keys) {
    return String.format(Locale.ROOT, "Immutable filter: %s, %,d keys at 1%%", what, keys);
  }
}
