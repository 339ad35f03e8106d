package io.sketchbook.bench.count;

import static io.sketchbook.bench.count.WindowsSuite.FINE_COUNTS;
import static io.sketchbook.bench.count.WindowsSuite.K;
import static io.sketchbook.bench.count.WindowsSuite.SLICES;
import static io.sketchbook.bench.count.WindowsSuite.WINDOW;
import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.CountMin;
import io.sketchbook.HyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Input;
import io.sketchbook.bench.keys.Keys;
import io.sketchbook.format.KeyHash;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Queries of a full window, beside those of a plain sketch for each slice, with the same keys. */
final class WindowQueries {
  private static final int KEYS_PER_SLICE = 100_000;

  private final Lab lab;
  private final SketchStore store;
  private final SlidingHyperLogLog distinct;
  private final SlidingCountMin counts;
  private final SlidingTopK top;
  private final List<String> distinctNames = new ArrayList<>();
  private final List<CountMin> plainCounts = new ArrayList<>();
  private final List<TopK> plainTops = new ArrayList<>();
  private final Table table =
      new Table("µs a call", "sliding", SLICES + " plain sketches", "times as fast (target)");

  private WindowQueries(Lab lab, SketchStore store) {
    this.lab = lab;
    this.store = store;
    distinct = store.slidingHyperLogLog("distinct", WINDOW);
    counts = store.openOrCreate("counts", FINE_COUNTS.sliding(WINDOW));
    top = store.slidingTopK("top", K, WINDOW);
  }

  static String run(Lab lab) throws IOException {
    Instant[] now = {Instant.EPOCH};
    try (SketchStore store =
        SketchStore.builder(Workspace.newScratchDirectory()).clock(() -> now[0]).open()) {
      WindowQueries queries = new WindowQueries(lab, store);
      for (int slice = 0; slice < SLICES; slice++) {
        now[0] = now[0].plus(WINDOW.dividedBy(SLICES - 1));
        queries.fill(slice);
      }
      return queries.compare();
    }
  }

  private void fill(int slice) {
    HyperLogLog plainDistinct = store.hyperLogLog("distinct-" + slice);
    CountMin plainCount = store.openOrCreate("counts-" + slice, FINE_COUNTS);
    TopK plainTop = store.topK("top-" + slice, K);
    for (long i = (long) slice * KEYS_PER_SLICE; i < (slice + 1L) * KEYS_PER_SLICE; i++) {
      distinct.add(Keys.number(i));
      plainDistinct.add(Keys.number(i));
      counts.add(Keys.number(i));
      plainCount.add(Keys.number(i));
      String url = Input.ZIPF.text(i);
      top.add(url);
      plainTop.add(url);
    }
    distinctNames.add(plainDistinct.name());
    plainCounts.add(plainCount);
    plainTops.add(plainTop);
  }

  private String compare() {
    compare(
        "HyperLogLog, `estimate()`",
        1,
        distinct::estimate,
        () -> store.estimateUnion(distinctNames));
    compare("Count-Min, `estimate(key)`", KEYS_PER_SLICE, this::sumInWindow, this::sumInSlices);
    compare(
        "top " + K + ", `top()`",
        1,
        () -> top.top().get(0).count(),
        () -> TopK.topOf(plainTops).get(0).count());
    return table.section("Queries of a full window");
  }

  /** Times the two in turn, twice, and keeps the better time of each. */
  private void compare(String call, int calls, LongSupplier sliding, LongSupplier plain) {
    double ours = Double.MAX_VALUE;
    double theirs = Double.MAX_VALUE;
    for (int round = 0; round < 2; round++) {
      ours = Math.min(ours, micros(sliding) / calls);
      theirs = Math.min(theirs, micros(plain) / calls);
    }
    table.add(call, number(ours), number(theirs), lab.targets().judge(theirs / ours, 1.0));
  }

  private double micros(LongSupplier query) {
    Runnable checked =
        () -> {
          if (query.getAsLong() == 0) {
            throw new IllegalStateException("a query of a full window found nothing");
          }
        };
    return lab.median(() -> Lab.nanos(checked)) / 1000;
  }

  private long sumInWindow() {
    long sum = 0;
    for (int i = 0; i < KEYS_PER_SLICE; i++) {
      sum += counts.estimate(Keys.number(i));
    }
    return sum;
  }

  private long sumInSlices() {
    long sum = 0;
    for (int i = 0; i < KEYS_PER_SLICE; i++) {
      long hash = KeyHash.of(Keys.number(i));
      for (CountMin slice : plainCounts) {
        sum += slice.estimateHash(hash);
      }
    }
    return sum;
  }
}
