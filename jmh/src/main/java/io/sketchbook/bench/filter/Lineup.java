package io.sketchbook.bench.filter;

import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.keys.Calls;
import java.util.List;
import java.util.Locale;

/** Makes the entrants for filters of one size and rate. */
public record Lineup(long capacity, double fpp) {
  public Lineup(long capacity) {
    this(capacity, Filter.FPP);
  }

  /** Returns a lineup at 1% with room for an invocation of the writing processes. */
  public static Lineup forWriters(long capacity) {
    return new Lineup(Math.max(capacity, WritersBenchmark.MIN_CAPACITY));
  }

  Comparison compare(String title, Entrant subject) {
    return new Comparison(title(title), List.of("add", "present", "absent"), subject);
  }

  public String title(String what) {
    String rate =
        fpp == Filter.FPP ? "1%" : String.format(Locale.ROOT, "%.0e", fpp).replace("e-0", "e-");
    return String.format(Locale.ROOT, "%s, %,d keys at %s", what, capacity, rate);
  }

  public Entrant filter(Contender contender, Calls calls) {
    return calls
        .entrant(contender.title, FilterBenchmark.class)
        .with("contender", contender)
        .with("capacity", capacity)
        .with("fpp", fpp)
        .needing(new Images(contender, capacity, fpp, calls.input()))
        .onlyIf(contender.isAvailable() && calls.input().isAvailable());
  }

  public Entrant floor(boolean batched) {
    return Entrant.of("the floor", FloorBenchmark.class)
        .with("fpp", fpp)
        .with("capacity", capacity)
        .with("batched", batched);
  }

  public Entrant writers(String name, int processes, boolean batched) {
    return Entrant.of(name, WritersBenchmark.class)
        .with("capacity", capacity)
        .with("processes", processes)
        .with("batched", batched)
        .needing(new Images(Contender.BLOOM, capacity))
        .onEachMapping();
  }
}
