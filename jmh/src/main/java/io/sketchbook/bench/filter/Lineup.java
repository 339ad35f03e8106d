package io.sketchbook.bench.filter;

import io.sketchbook.bench.filter.FilterBenchmark.Calls;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Entrant;
import java.util.List;
import java.util.Locale;

/** Makes the entrants for filters of one size. */
record Lineup(long capacity) {
  Comparison compare(String title, Entrant subject) {
    return new Comparison(title(title), List.of("add", "present", "absent"), subject);
  }

  String title(String what) {
    return String.format(Locale.ROOT, "%s, %,d keys at 1%%", what, capacity);
  }

  Entrant filter(Contender contender, Calls calls) {
    return Entrant.of(contender.title, FilterBenchmark.class)
        .with("contender", contender)
        .with("capacity", capacity)
        .with("calls", calls)
        .needing(new Images(contender, capacity));
  }

  Entrant floor(boolean batched) {
    return Entrant.of("the floor", FloorBenchmark.class)
        .with("capacity", capacity)
        .with("batched", batched);
  }

  Entrant writers(String name, int processes, boolean batched) {
    return Entrant.of(name, WritersBenchmark.class)
        .with("capacity", capacity)
        .with("processes", processes)
        .with("batched", batched)
        .needing(new Images(Contender.BLOOM, capacity))
        .onEachMapping();
  }
}
