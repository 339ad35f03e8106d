package io.sketchbook.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times each trial in JVMs of its own, all with the same flags.
 *
 * @param millis the length of one iteration
 */
public record Harness(int millis, int forks, List<String> extraFlags) {
  private static final int WARMUP_ITERATIONS = 4;
  private static final int ITERATIONS = 6;

  /** Peers on the heap get huge pages, which shows them at their best. */
  private static final List<String> FLAGS =
      List.of(
          "-Xms2g",
          "-Xmx2g",
          "-Xmn64m",
          "-XX:+UseSerialGC",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UseTransparentHugePages",
          "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
          "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
          "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");

  /** Says how the figures come about. */
  public String method() {
    return String.format(
        "Java %s, %s, %d cores. JMH's times are nanoseconds a key: the median of %d iterations of %d ms,"
            + " from %d JVM(s) a trial, each after %d of warm-up.\n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        ITERATIONS * forks,
        millis,
        forks,
        WARMUP_ITERATIONS);
  }

  /** Runs the trials, and leaves JMH's {@code results.json} and log in the directory. */
  public Results run(List<Trial> trials, Path directory) throws IOException, RunnerException {
    Results results = new Results(new HashMap<>(), new HashMap<>(), prepareFixtures(trials));
    List<RunResult> raw = new ArrayList<>();
    for (Trial trial : trials) {
      RunResult result = run(trial, directory.resolve("jmh.log"));
      raw.add(result);
      double median = 1000 / result.getPrimaryResult().getStatistics().getPercentile(50);
      results.nanos().put(trial, median);
      Result<?> allocation = result.getSecondaryResults().get("gc.alloc.rate.norm");
      if (allocation != null) {
        results.bytes().put(trial, allocation.getStatistics().getPercentile(50));
      }
      System.err.printf("%3d/%d %8.1f ns  %s%n", raw.size(), trials.size(), median, trial);
      // After every trial, so that an interrupted run keeps what it has.
      ResultFormatFactory.getInstance(
              ResultFormatType.JSON, directory.resolve("results.json").toString())
          .writeOut(raw);
    }
    return results;
  }

  private RunResult run(Trial trial, Path logFile) throws IOException, RunnerException {
    try (PrintStream log =
        new PrintStream(new FileOutputStream(logFile.toFile(), true), true, UTF_8)) {
      OutputFormat format = OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL);
      return new Runner(options(trial), format).runSingle();
    } finally {
      Workspace.clearScratch();
    }
  }

  private Options options(Trial trial) {
    List<String> flags = new ArrayList<>(FLAGS);
    flags.add("-D" + Workspace.PROPERTY + "=" + Workspace.ROOT);
    flags.addAll(extraFlags);
    if (trial.mapping() != null) {
      flags.add("-Dsketchbook.mapping=" + trial.mapping());
    }
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(trial.benchmark().getName() + "." + trial.operation()) + "$")
            // Throughputs add up over threads, however unevenly a lock serves them.
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.MICROSECONDS)
            .threads(trial.threads())
            .addProfiler(GCProfiler.class)
            .forks(forks)
            .warmupIterations(WARMUP_ITERATIONS)
            .warmupTime(TimeValue.milliseconds(millis))
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(millis))
            .shouldFailOnError(true)
            .jvmArgs(flags.toArray(String[]::new));
    trial.parameters().forEach(options::param);
    return options.build();
  }

  private static Map<Fixture, Map<String, String>> prepareFixtures(List<Trial> trials)
      throws IOException {
    System.err.println("Preparing the sketches");
    ExecutorService pool =
        Executors.newFixedThreadPool(Math.min(4, Runtime.getRuntime().availableProcessors()));
    try {
      Map<Fixture, Future<Map<String, String>>> pending = new LinkedHashMap<>();
      for (Trial trial : trials) {
        Fixture fixture = trial.fixture();
        if (fixture != null && fixture.isTimed() && !pending.containsKey(fixture)) {
          pending.put(fixture, Futures.immediateFuture(fixture.prepare()));
        }
      }
      for (Trial trial : trials) {
        if (trial.fixture() != null) {
          pending.computeIfAbsent(trial.fixture(), fixture -> pool.submit(fixture::prepare));
        }
      }
      Map<Fixture, Map<String, String>> figures = new HashMap<>();
      for (var entry : pending.entrySet()) {
        figures.put(entry.getKey(), Futures.getChecked(entry.getValue(), IOException.class));
      }
      return figures;
    } finally {
      pool.shutdownNow();
    }
  }
}
