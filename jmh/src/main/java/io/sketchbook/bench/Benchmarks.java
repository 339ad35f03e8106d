package io.sketchbook.bench;

import io.sketchbook.bench.count.CountsSuite;
import io.sketchbook.bench.filter.BloomSuite;
import io.sketchbook.bench.filter.FilterKindsSuite;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Harness;
import io.sketchbook.bench.harness.Report;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Trial;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs suites, prints their tables, and saves those with JMH's raw results. */
@Command(
    name = "benchmark",
    description = "Times Sketchbook beside its peers, and prints Markdown tables.",
    footer = {
      "DataSketches and the foreign mapping are left out before Java 25 and 22.",
      "Files go to $SKETCHBOOK_BENCHMARK_DIR, else to jmh/target/benchmark."
    },
    sortOptions = false)
public final class Benchmarks implements Callable<Integer> {
  enum SuiteName {
    BLOOM(new BloomSuite()),
    FILTERS(new FilterKindsSuite()),
    COUNTS(new CountsSuite());

    @SuppressWarnings("ImmutableEnumChecker") // Suites have no state.
    final Suite suite;

    SuiteName(Suite suite) {
      this.suite = suite;
    }
  }

  @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<SuiteName> suites = List.of(SuiteName.values());

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Runs the trials whose line in --list has a match. Repeat it to narrow.")
  private List<Pattern> filters = new ArrayList<>();

  @Option(names = "--list", description = "Prints the trials, and runs none.")
  private boolean list;

  @Option(names = "--max-keys", paramLabel = "N", description = "Shrinks larger sketches.")
  private long maxKeys = Long.MAX_VALUE;

  @Option(
      names = "--millis",
      paramLabel = "N",
      description = "The length of an iteration. Default: ${DEFAULT-VALUE}.")
  private int millis = 150;

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "JVMs for each trial. Default: ${DEFAULT-VALUE}.")
  private int forks = 1;

  @Option(names = "--jvm-arg", paramLabel = "FLAG", description = "A flag for those JVMs.")
  private List<String> jvmArgs = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws IOException, RunnerException {
    if (millis < 1 || forks < 1 || maxKeys < Suite.MIN_KEYS) {
      return refuse("--millis and --forks must be at least 1, and --max-keys " + Suite.MIN_KEYS);
    }
    List<Comparison> comparisons =
        suites.stream()
            .distinct()
            .flatMap(name -> name.suite.comparisons(maxKeys).stream())
            .toList();
    List<Trial> trials =
        comparisons.stream().flatMap(Comparison::trials).distinct().filter(this::isChosen).toList();
    if (trials.isEmpty()) {
      return refuse("no trial matches " + filters + "; --list alone shows them all");
    }
    if (list) {
      trials.forEach(System.out::println);
      return 0;
    }
    Path directory = Workspace.newRunDirectory();
    Harness harness = new Harness(millis, forks, jvmArgs);
    String report =
        harness.method() + new Report(harness.run(trials, directory)).markdown(comparisons);
    Files.writeString(directory.resolve("report.md"), report);
    System.out.print(report);
    System.err.println("The report, JMH's results and its log are in " + directory);
    return 0;
  }

  private boolean isChosen(Trial trial) {
    return filters.stream().allMatch(filter -> filter.matcher(trial.toString()).find());
  }

  private static int refuse(String reason) {
    System.err.println("benchmark: " + reason);
    return CommandLine.ExitCode.USAGE;
  }
}
