package io.sketchbook.bench.count;

import static io.sketchbook.bench.count.WindowsSuite.WINDOW;

import io.sketchbook.CountMinSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.TopKSpec;
import io.sketchbook.bench.harness.DataSketches;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.keys.Calls;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** What {@link CountBenchmark} can time. A size is a Count-Min's width, k, or a ring's nodes. */
public enum Contender {
  HLL("Sketchbook HyperLogLog", false),
  COUNT_MIN("Sketchbook Count-Min", false),
  CONSERVATIVE("Sketchbook conservative", false),
  TOP_K("Sketchbook top-K", false),
  SLIDING_HLL("Sliding HyperLogLog", false),
  SLIDING_COUNT_MIN("Sliding Count-Min", false),
  SLIDING_TOP_K("Sliding top-K", false),
  FINE_HLL("Plain HyperLogLog of 256 KiB", false),
  WIDE_TOP_K("Plain top-K with a file of that size", false),
  RING("Sketchbook ring", false),
  HASH4J("hash4j UltraLogLog", true),
  SPARK("Spark", true),
  TREE_MAP("`TreeMap` ring", true),
  DATASKETCHES_HLL("DataSketches HLL_8, off-heap", true),
  DATASKETCHES_COUNT_MIN("DataSketches", true),
  DATASKETCHES_ITEMS("DataSketches frequent items", true);

  /** Gives the largest plain HyperLogLog that is no larger than a default sliding one. */
  private static final int FINE_PRECISION = 18;

  private final String title;
  private final boolean isPeer;

  Contender(String title, boolean isPeer) {
    this.title = title;
    this.isPeer = isPeer;
  }

  public Entrant entrant(int size, Calls calls, int threads) {
    return calls
        .entrant(title + (needsLock(threads) ? " behind a lock" : ""), CountBenchmark.class)
        .with("contender", this)
        .with("size", size)
        .with("threads", threads)
        .onlyIf(calls.input().isAvailable())
        .onlyIf(DataSketches.IS_AVAILABLE || !name().startsWith("DATASKETCHES"));
  }

  boolean needsLock(int threads) {
    return isPeer && threads > 1;
  }

  Counter create(SketchStore store, int size) throws IOException {
    return switch (this) {
      case HLL -> new OurCounters.Distinct(store.hyperLogLog("sketch", Counter.PRECISION));
      case COUNT_MIN -> new OurCounters.Frequencies(store.openOrCreate("sketch", table(size)));
      case CONSERVATIVE ->
          new OurCounters.Frequencies(store.openOrCreate("sketch", table(size).conservative()));
      case TOP_K -> new OurCounters.Frequencies(store.topK("sketch", size));
      case SLIDING_HLL -> new OurCounters.Distinct(store.slidingHyperLogLog("sketch", WINDOW));
      case SLIDING_COUNT_MIN ->
          new OurCounters.Frequencies(store.openOrCreate("sketch", table(size).sliding(WINDOW)));
      case SLIDING_TOP_K -> new OurCounters.Frequencies(store.slidingTopK("sketch", size, WINDOW));
      case FINE_HLL -> new OurCounters.Distinct(store.hyperLogLog("sketch", FINE_PRECISION));
      case WIDE_TOP_K -> new OurCounters.Frequencies(store.openOrCreate("sketch", wideTopK(size)));
      case RING -> new OurCounters.Ring(store.hashRing("sketch", nodes(size)));
      case HASH4J -> new PeerCounters.Hash4j();
      case SPARK -> new PeerCounters.Spark(size);
      case TREE_MAP -> new PeerCounters.TreeMapRing(nodes(size));
      case DATASKETCHES_HLL -> dataSketches("Hll");
      case DATASKETCHES_COUNT_MIN -> dataSketches("CountMin", size);
      case DATASKETCHES_ITEMS -> dataSketches("FrequentItems", size);
    };
  }

  private static CountMinSpec table(int width) {
    return CountMinSpec.ofSize(width, Counter.DEPTH);
  }

  /** Widens a top-K's counters until its file is as large as a sliding one's. */
  private static TopKSpec wideTopK(int k) {
    TopKSpec plain = TopKSpec.of(k);
    long spareWords = (plain.sliding(WINDOW).sizeInBytes() - plain.sizeInBytes()) / Long.BYTES;
    return plain.withCounters(plain.width() + spareWords / plain.depth(), plain.depth());
  }

  private static List<String> nodes(int count) {
    return IntStream.range(0, count).mapToObj(i -> "node-" + i).toList();
  }

  private static Counter dataSketches(String name, Object... arguments) throws IOException {
    return DataSketches.adapter(Counter.class, "DataSketchesCounters$" + name, arguments);
  }
}
