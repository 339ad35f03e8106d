package io.sketchbook.bench.count;

import static io.sketchbook.bench.count.Contender.COUNT_MIN;
import static io.sketchbook.bench.count.Contender.FINE_HLL;
import static io.sketchbook.bench.count.Contender.SLIDING_COUNT_MIN;
import static io.sketchbook.bench.count.Contender.SLIDING_HLL;
import static io.sketchbook.bench.count.Contender.SLIDING_TOP_K;
import static io.sketchbook.bench.count.Contender.TOP_K;
import static io.sketchbook.bench.count.Contender.WIDE_TOP_K;

import io.sketchbook.CountMinSpec;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.keys.Calls;
import java.time.Duration;
import java.util.List;

/** The sliding sketches, beside plain ones with files of the same size, and beside Redis. */
public final class WindowsSuite implements Suite {
  static final Duration WINDOW = Duration.ofMinutes(1);

  /** The default slices of a window, and the one that is being filled. */
  static final int SLICES = 11;

  /** A sliding counter has a word for each slice, and one for their sum. */
  private static final int COUNTER_WORDS = SLICES + 1;

  static final int K = 100;
  static final CountMinSpec FINE_COUNTS = CountMinSpec.of(1e-5, 0.01);

  private static final List<String> ADD = List.of("add");

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    int narrow = CountsSuite.NARROW / COUNTER_WORDS;
    int wide = (int) Math.min(FINE_COUNTS.width(), maxKeys);
    return List.of(
        distinct(Calls.LONG),
        distinct(Calls.BATCH),
        counts(narrow, Calls.LONG),
        counts(narrow, Calls.BATCH),
        counts(wide, Calls.LONG),
        counts(wide, Calls.BATCH),
        top(CountsSuite.ZIPF),
        top(CountsSuite.ZIPF.inBatches()));
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("windows-redis", RateLimits::run),
        new Experiment("windows-queries", WindowQueries::run));
  }

  private static Comparison distinct(Calls calls) {
    String title = "Sliding HyperLogLog of 352 KiB, " + calls.title();
    return new Comparison(title, ADD, SLIDING_HLL.entrant(0, calls, 1))
        .within(FINE_HLL.entrant(0, calls, 1), 2);
  }

  private static Comparison counts(int width, Calls calls) {
    long megabytes = Math.round(1e-6 * width * COUNTER_WORDS * Counter.DEPTH * Long.BYTES);
    String title = "Sliding Count-Min of " + megabytes + " MB, " + calls.title();
    return new Comparison(title, ADD, SLIDING_COUNT_MIN.entrant(width, calls, 1))
        .within(COUNT_MIN.entrant(width * COUNTER_WORDS, calls, 1), 2);
  }

  private static Comparison top(Calls calls) {
    String title = "Sliding top " + K + ", " + calls.title();
    return new Comparison(title, ADD, SLIDING_TOP_K.entrant(K, calls, 1))
        .within(WIDE_TOP_K.entrant(K, calls, 1), 2)
        .beside(TOP_K.entrant(K, calls, 1));
  }
}
