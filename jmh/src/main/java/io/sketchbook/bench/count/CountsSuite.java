package io.sketchbook.bench.count;

import static io.sketchbook.bench.count.Contender.CONSERVATIVE;
import static io.sketchbook.bench.count.Contender.COUNT_MIN;
import static io.sketchbook.bench.count.Contender.DATASKETCHES_COUNT_MIN;
import static io.sketchbook.bench.count.Contender.DATASKETCHES_HLL;
import static io.sketchbook.bench.count.Contender.DATASKETCHES_ITEMS;
import static io.sketchbook.bench.count.Contender.HASH4J;
import static io.sketchbook.bench.count.Contender.HLL;
import static io.sketchbook.bench.count.Contender.RING;
import static io.sketchbook.bench.count.Contender.SPARK;
import static io.sketchbook.bench.count.Contender.TOP_K;
import static io.sketchbook.bench.count.Contender.TREE_MAP;
import static io.sketchbook.bench.keys.Calls.BATCH;
import static io.sketchbook.bench.keys.Calls.LONG;

import io.sketchbook.bench.harness.Chart;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Results;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.keys.Calls;
import io.sketchbook.bench.keys.Form;
import io.sketchbook.bench.keys.Input;
import java.util.List;

/** HyperLogLog, Count-Min, top-K and the ring, on the default mapping. */
public final class CountsSuite implements Suite {
  /** The width of a Count-Min of 1 MB. */
  public static final int NARROW = 25_000;

  public static final Calls ZIPF = Calls.of(Input.ZIPF, Form.STRING);

  private static final List<String> ADD = List.of("add");
  private static final List<String> BOTH = List.of("add", "query");

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    int wide = (int) Math.min(100 * NARROW, maxKeys);
    return List.of(
        new Comparison("HyperLogLog of 16 KiB, `long` keys", ADD, HLL.entrant(0, LONG, 1))
            .faster(DATASKETCHES_HLL.entrant(0, LONG, 1), 2)
            .within(HASH4J.entrant(0, LONG, 1), 1.25)
            .beside(HLL.entrant(0, BATCH, 1)),
        new Comparison(table(NARROW, "one thread"), BOTH, COUNT_MIN.entrant(NARROW, LONG, 1))
            .faster(DATASKETCHES_COUNT_MIN.entrant(NARROW, LONG, 1), 2)
            .beside(SPARK.entrant(NARROW, LONG, 1))
            .beside(COUNT_MIN.entrant(NARROW, BATCH, 1)),
        new Comparison(table(NARROW, "conservative"), ADD, CONSERVATIVE.entrant(NARROW, LONG, 1))
            .beside(COUNT_MIN.entrant(NARROW, LONG, 1))
            .beside(CONSERVATIVE.entrant(NARROW, BATCH, 1)),
        new Comparison(table(wide, "in batches"), BOTH, COUNT_MIN.entrant(wide, BATCH, 1))
            .faster(SPARK.entrant(wide, LONG, 1), 1.5)
            .beside(COUNT_MIN.entrant(wide, LONG, 1))
            .beside(CONSERVATIVE.entrant(wide, BATCH, 1)),
        new Comparison(table(NARROW, "two threads"), BOTH, COUNT_MIN.entrant(NARROW, LONG, 2))
            .faster(SPARK.entrant(NARROW, LONG, 2), 2)
            .beside(COUNT_MIN.entrant(NARROW, BATCH, 2)),
        new Comparison(table(wide, "two threads"), ADD, COUNT_MIN.entrant(wide, LONG, 2))
            .faster(SPARK.entrant(wide, LONG, 2), 2)
            .beside(COUNT_MIN.entrant(wide, BATCH, 2)),
        topK(ZIPF, 1, 0.7),
        topK(ZIPF.inBatches(), 1, 1.5),
        topK(ZIPF, 2, 2).beside(TOP_K.entrant(100, ZIPF.inBatches(), 2)),
        new Comparison(
                "Ring of 100 nodes, `long` keys", List.of("query"), RING.entrant(100, LONG, 1))
            .faster(TREE_MAP.entrant(100, LONG, 1), 4)
            .showingAllocation());
  }

  @Override
  public void chart(Lab lab, Results results) {
    Chart chart = lab.chart("counts", "Nanoseconds a key, on one thread.");
    chart
        .panel("Count-Min of 1 MB, long keys", "add", "query")
        .ours(results, COUNT_MIN.entrant(NARROW, BATCH, 1), COUNT_MIN.entrant(NARROW, LONG, 1))
        .peers(
            results,
            SPARK.entrant(NARROW, LONG, 1),
            DATASKETCHES_COUNT_MIN.entrant(NARROW, LONG, 1));
    chart
        .panel("Top 100 of Zipf strings", "add")
        .ours(results, TOP_K.entrant(100, ZIPF.inBatches(), 1), TOP_K.entrant(100, ZIPF, 1))
        .peers(results, DATASKETCHES_ITEMS.entrant(100, ZIPF, 1));
    chart
        .panel("HyperLogLog, long keys", "add")
        .ours(results, HLL.entrant(0, BATCH, 1), HLL.entrant(0, LONG, 1))
        .peers(results, HASH4J.entrant(0, LONG, 1), DATASKETCHES_HLL.entrant(0, LONG, 1));
  }

  private static Comparison topK(Calls calls, int threads, double target) {
    String title = "Top 100, " + calls.title() + (threads == 1 ? ", one thread" : ", two threads");
    return new Comparison(title, ADD, TOP_K.entrant(100, calls, threads))
        .faster(DATASKETCHES_ITEMS.entrant(100, ZIPF, threads), target);
  }

  private static String table(int width, String how) {
    long megabytes = (long) width * Counter.DEPTH * Long.BYTES / 1_000_000;
    return "Count-Min of " + megabytes + " MB in " + Counter.DEPTH + " rows, `long` keys, " + how;
  }
}
