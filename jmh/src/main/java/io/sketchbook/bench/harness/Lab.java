package io.sketchbook.bench.harness;

import com.google.common.math.Quantiles;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * What an {@link Experiment} works with.
 *
 * @param millis the length of a JMH iteration, by which experiments scale their own lengths
 * @param charts the charts so far, by the names of their files
 */
public record Lab(long maxKeys, int millis, Targets targets, Map<String, Chart> charts) {
  private static final int MIN_ROUNDS = 4;

  public long shrink(long keys) {
    return Math.min(keys, maxKeys);
  }

  /** Returns the chart of this name, to which several experiments may add panels. */
  public Chart chart(String name, String caption) {
    return charts.computeIfAbsent(name, unused -> new Chart(caption));
  }

  public SketchStore newStore() throws IOException {
    return SketchStore.open(Workspace.newScratchDirectory());
  }

  /** Measures for three iterations or more, and returns the median of the later half. */
  public double median(DoubleSupplier measurement) {
    List<Double> values = new ArrayList<>();
    long start = System.nanoTime();
    while (values.size() < MIN_ROUNDS || System.nanoTime() - start < 3_000_000L * millis) {
      values.add(measurement.getAsDouble());
    }
    return Quantiles.median().compute(values.subList(values.size() / 2, values.size()));
  }

  public static boolean isOnPath(String program) throws IOException, InterruptedException {
    return new ProcessBuilder("sh", "-c", "command -v " + program).start().waitFor() == 0;
  }

  public static double nanos(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (double) (System.nanoTime() - start);
  }
}
