package io.sketchbook.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.sketchbook.bench.command.CommandsSuite;
import io.sketchbook.bench.count.CountsSuite;
import io.sketchbook.bench.count.WindowsSuite;
import io.sketchbook.bench.filter.BloomSuite;
import io.sketchbook.bench.filter.FilterKindsSuite;
import io.sketchbook.bench.group.GroupsSuite;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Harness;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Report;
import io.sketchbook.bench.harness.Results;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Targets;
import io.sketchbook.bench.harness.Trial;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.immutable.ImmutableSuite;
import io.sketchbook.bench.survey.HiddenSuite;
import io.sketchbook.bench.survey.SetsSuite;
import io.sketchbook.bench.survey.SurveySuite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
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
    SETS(new SetsSuite()),
    IMMUTABLE(new ImmutableSuite()),
    COUNTS(new CountsSuite()),
    WINDOWS(new WindowsSuite()),
    GROUPS(new GroupsSuite()),
    SURVEY(new SurveySuite()),
    HIDDEN(new HiddenSuite()),
    COMMANDS(new CommandsSuite());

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
      description =
          "Runs the trials and experiments whose line in --list has a match. Repeat it to narrow.")
  private List<Pattern> filters = new ArrayList<>();

  @Option(names = "--list", description = "Prints the trials, and runs none.")
  private boolean list;

  @Option(names = "--max-keys", paramLabel = "N", description = "Shrinks larger sketches.")
  private long maxKeys = Long.MAX_VALUE;

  @Option(
      names = "--millis",
      paramLabel = "N",
      description = "The length of an iteration; ingest lasts 400. Default: ${DEFAULT-VALUE}.")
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
    // Some scratch files have gigabytes, and must not outlast an interrupted run.
    Runtime.getRuntime().addShutdownHook(new Thread(Benchmarks::cleanUp));
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws IOException, RunnerException, InterruptedException {
    if (millis < 1 || forks < 1 || maxKeys < Suite.MIN_KEYS) {
      return refuse("--millis and --forks must be at least 1, and --max-keys " + Suite.MIN_KEYS);
    }
    List<Comparison> comparisons = fromSuites(suite -> suite.comparisons(maxKeys));
    List<Trial> trials =
        comparisons.stream().flatMap(Comparison::trials).distinct().filter(this::isChosen).toList();
    List<Experiment> experiments =
        fromSuites(Suite::experiments).stream().filter(this::isChosen).toList();
    String omissions = String.join("", fromSuites(suite -> List.of(suite.omissions())));
    System.err.print(omissions);
    if (trials.isEmpty() && experiments.isEmpty()) {
      return refuse("no trial matches " + filters + "; --list alone shows them all");
    }
    if (list) {
      trials.forEach(System.out::println);
      experiments.forEach(System.out::println);
      return 0;
    }
    Path directory = Workspace.newRunDirectory();
    Harness harness = new Harness(millis, forks, jvmArgs);
    Results results = harness.run(trials, directory);
    Targets targets = new Targets();
    publish(
        harness.method() + omissions + new Report(results, targets).markdown(comparisons),
        directory);
    Lab lab = new Lab(maxKeys, millis, targets, new HashMap<>());
    suites.forEach(name -> name.suite.chart(lab, results));
    saveCharts(lab, directory);
    for (Experiment experiment : experiments) {
      publish(experiment.run(lab), directory);
      saveCharts(lab, directory);
    }
    publish(targets.summary(), directory);
    System.err.println("The report, any chart, JMH's results and its log are in " + directory);
    return 0;
  }

  private <T> List<T> fromSuites(Function<Suite, List<T>> part) {
    return suites.stream().distinct().flatMap(name -> part.apply(name.suite).stream()).toList();
  }

  /** Part by part, so that a failure later on loses nothing. */
  private static void publish(String markdown, Path directory) throws IOException {
    Files.writeString(directory.resolve("report.md"), markdown, CREATE, APPEND);
    System.out.print(markdown);
  }

  private static void saveCharts(Lab lab, Path directory) throws IOException {
    for (var chart : lab.charts().entrySet()) {
      Optional<String> svg = chart.getValue().svg();
      if (svg.isPresent()) {
        Files.writeString(directory.resolve(chart.getKey() + ".svg"), svg.get());
      }
    }
  }

  private boolean isChosen(Object trial) {
    return filters.stream().allMatch(filter -> filter.matcher(trial.toString()).find());
  }

  private static void cleanUp() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    try {
      Workspace.clearScratch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int refuse(String reason) {
    System.err.println("benchmark: " + reason);
    return CommandLine.ExitCode.USAGE;
  }
}
