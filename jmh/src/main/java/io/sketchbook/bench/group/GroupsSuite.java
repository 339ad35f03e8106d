package io.sketchbook.bench.group;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.KeyCount;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.command.Shell;
import io.sketchbook.bench.harness.Chart;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.DataSketches;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Redis;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The keyed HyperLogLog beside Redis and a map of sketches, on the visitors of each page. */
public final class GroupsSuite implements Suite {
  private static final long VISITS = 10_000_000;
  private static final int TOP = 20;
  private static final double MILLION = 1e6;
  private static final String OURS = "Keyed HyperLogLog";
  private static final String PIPELINE = "Redis `PFADD`, pipelined over a Unix socket";

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    return List.of();
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("groups-library", GroupsSuite::library),
        new Experiment("groups-command", GroupsSuite::command),
        new Experiment("groups-tenfold", GroupsSuite::tenfold));
  }

  private static String library(Lab lab) throws IOException, InterruptedException {
    Visits visits = new Visits(lab.shrink(VISITS));
    Race race = new Race(lab);
    String notes = DataSketches.IS_AVAILABLE ? "" : "\nThe map is left out before Java 25.\n";
    try (SketchStore store = lab.newStore()) {
      OurGroups ours = new OurGroups(store, visits);
      double single = lab.median(ours::addSingly);
      double batches = lab.median(ours::addInBatches);
      Chart.Panel adds =
          race.panel("Adds", "ns a pair").ours(OURS + ", batches", batches).ours(OURS, single);
      if (DataSketches.IS_AVAILABLE) {
        double onHeap = mapNanos(lab, visits);
        adds.peer("Map of DataSketches HllSketch", onHeap);
        String map = "`ConcurrentHashMap` of `HllSketch`";
        race.add("batches, ns a pair", batches, map, onHeap, 2);
      }
      if (Redis.isInstalled()) {
        try (Redis redis = new Redis()) {
          RedisGroups theirs = new RedisGroups(redis);
          double pipelined = theirs.add(visits);
          adds.peer("Redis PFADD, pipelined", pipelined);
          race.add("batches, ns a pair", batches, PIPELINE, pipelined, 6);
          race.add("single calls, ns a pair", single, PIPELINE, pipelined, 3);
          compareSizes(race, ours, redis);
          notes += compareTops(race, ours, theirs);
        }
      } else {
        race.addAlone("batches, ns a pair", batches);
        race.addAlone("single calls, ns a pair", single);
        notes += Redis.LEFT_OUT;
      }
    }
    return race.table().section("Visitors by page, " + visits) + notes;
  }

  private static double mapNanos(Lab lab, Visits visits) throws IOException {
    SketchMap map = DataSketches.adapter(SketchMap.class, "DataSketchesMap", OurGroups.PRECISION);
    return lab.median(
        () -> {
          double nanos = visits.nanosIn(map::addAll);
          map.clear();
          return nanos;
        });
  }

  private static void compareSizes(Race race, OurGroups ours, Redis redis)
      throws IOException, InterruptedException {
    String peer = "Redis's `used_memory`";
    double used = redis.usedMemory() / MILLION;
    double file = ours.sketch().sizeInBytes() / MILLION;
    double compacted = ours.compactedBytes() / MILLION;
    race.add("the file, MB", file, peer, used, 1);
    race.add("the file once compacted, MB", compacted, peer, used, 1.5);
    race.panel("Size", "MB")
        .ours(OURS + ", compacted", compacted)
        .ours(OURS, file)
        .peer(peer, used);
  }

  /** Redis caches each count until its next add, so its second ranking is a case of its own. */
  private static String compareTops(Race race, OurGroups ours, RedisGroups theirs)
      throws IOException, InterruptedException {
    double millis = race.lab().median(() -> Lab.nanos(() -> ours.sketch().top(TOP))) / MILLION;
    Chart.Panel panel = race.panel("The top " + TOP + " pages", "ms").ours(OURS, millis);
    List<String> pages = List.of();
    for (String peer : List.of("Redis, a Lua script", "Redis, again on cached counts")) {
      long start = System.nanoTime();
      pages = theirs.top(TOP);
      double scriptMillis = (System.nanoTime() - start) / MILLION;
      race.add("`top(" + TOP + ")`, ms", millis, peer, scriptMillis, 4);
      panel.peer(peer, scriptMillis);
    }
    long shared =
        ours.sketch().top(TOP).stream().map(KeyCount::text).filter(pages::contains).count();
    return "\nThe two rankings share " + shared + " of their " + TOP + " pages.\n";
  }

  private static String command(Lab lab) throws IOException, InterruptedException {
    Visits visits = new Visits(lab.shrink(VISITS));
    Shell shell = new Shell();
    visits.writeTo(shell.file("visits"), (page, user) -> page + "\t" + user + "\n");
    double[] seconds = new double[3];
    for (int run = 0; run < seconds.length; run++) {
      shell.run("rm -rf store && sketchbook create keyed-hll visitors");
      seconds[run] = shell.run("sketchbook add visitors visits").seconds();
    }
    Arrays.sort(seconds);
    Race race = new Race(lab);
    String what = "`sketchbook add`, median of 3, seconds";
    String title = "The whole command, " + visits;
    if (!Redis.isInstalled()) {
      race.addAlone(what, seconds[1]);
      return race.table().section(title) + Redis.LEFT_OUT;
    }
    try (Redis redis = new Redis()) {
      double piped = new RedisGroups(redis).add(visits) * visits.count() / 1e9;
      race.add(what, seconds[1], "`redis-cli --pipe`", piped, 4);
    }
    return race.table().section(title);
  }

  private static String tenfold(Lab lab) throws IOException {
    Visits few = new Visits(lab.shrink(10 * VISITS) / 10);
    Visits many = new Visits(10 * few.count());
    Table table = new Table("a pair", few.toString(), many + ", run once", "ratio (target)");
    try (SketchStore smallStore = lab.newStore();
        SketchStore largeStore = lab.newStore()) {
      OurGroups small = new OurGroups(smallStore, few);
      OurGroups large = new OurGroups(largeStore, many);
      addGrowth(lab, table, "single calls, ns", lab.median(small::addSingly), large.addSingly());
      addGrowth(lab, table, "batches, ns", lab.median(small::addInBatches), large.addInBatches());
      addGrowth(lab, table, "bytes of the file", bytesAPair(small), bytesAPair(large));
    }
    return table.section("Ten times the visits and pages");
  }

  private static void addGrowth(Lab lab, Table table, String what, double few, double many) {
    table.add(what, number(few), number(many), lab.targets().judge(few / many, 1 / 1.5));
  }

  private static double bytesAPair(OurGroups groups) {
    return (double) groups.sketch().sizeInBytes() / groups.visits().count();
  }

  /** A table of figures of which lower is better. */
  private record Race(Lab lab, Table table) {
    Race(Lab lab) {
      this(lab, new Table("", "keyed HyperLogLog", "peer", "peer's", "times as good (target)"));
    }

    void add(String what, double ours, String peer, double theirs, double target) {
      table.add(
          what, number(ours), peer, number(theirs), lab.targets().judge(theirs / ours, target));
    }

    Chart.Panel panel(String title, String unit) {
      String caption = "Distinct visitors by page, " + new Visits(lab.shrink(VISITS)) + ".";
      return lab.chart("groups", caption).panel(title, unit);
    }

    void addAlone(String what, double ours) {
      table.add(what, number(ours), "", "", "");
    }
  }
}
