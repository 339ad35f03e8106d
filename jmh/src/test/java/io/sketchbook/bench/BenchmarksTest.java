package io.sketchbook.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.bench.Benchmarks.SuiteName;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Trial;
import io.sketchbook.testkit.ChildJvm;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openjdk.jmh.annotations.Param;

class BenchmarksTest {
  @Test
  void reportsTheChosenTrialsAndSavesTheirRawResults(@TempDir Path directory) throws Exception {
    List<String> flags = new ArrayList<>(ChildJvm.BUFFERS);
    flags.addAll(List.of("-Djmh.ignoreLock=true", "-Dsketchbook.bench.directory=" + directory));
    String only = "add batched=false .*(GUAVA form=LONG|form=LONG .*buffer)";
    List<String> report;
    try (ChildJvm jvm =
        ChildJvm.start(
            flags, Benchmarks.class, "bloom", "--max-keys=100000", "--millis=5", "--only", only)) {
      report = jvm.finish();
    }

    assertThat(report)
        .anyMatch(line -> line.matches("\\| Guava \\| [\\d.]+ \\| 9\\.59 \\| [01]\\.\\d+% \\|"))
        .anyMatch(line -> line.matches(".*buffer\\) against Guava \\| [\\d.]+ \\(5\\) .*"));
    try (Stream<Path> runs = Files.list(directory.resolve("runs"))) {
      Path run = runs.findFirst().orElseThrow();
      assertThat(Files.readAllLines(run.resolve("report.md"))).isEqualTo(report);
      assertThat(run.resolve("results.json")).content().contains("GUAVA", "BLOOM", "rawData");
      assertThat(run.resolve("bloom.svg")).content().contains(">Guava<");
    }
  }

  @Test
  void runsOneExperimentAloneAndDeletesItsFiles(@TempDir Path directory) throws Exception {
    List<String> flags = new ArrayList<>(ChildJvm.BUFFERS);
    flags.add("-Dsketchbook.bench.directory=" + directory);
    try (ChildJvm jvm =
        ChildJvm.start(flags, Benchmarks.class, "--max-keys=1000000", "--only=billion")) {
      assertThat(jvm.finish())
          .filteredOn(line -> line.startsWith("| 1,000,000 |"))
          .singleElement()
          .asString()
          .containsPattern("10,000 \\| 0 \\| (0\\.[6-9]|1\\.[0-3])\\d+%");
    }
    assertThat(directory.resolve("scratch")).doesNotExist();
  }

  @Test
  void refusesAFilterThatMatchesNothing() {
    assertThat(Benchmarks.commandLine().execute("--only", "no such trial")).isEqualTo(2);
  }

  /** JMH ignores a parameter that it does not know, and would time the default in its place. */
  @ParameterizedTest
  @EnumSource(
      names = {"SETS", "GROUPS", "COMMANDS"},
      mode = EnumSource.Mode.EXCLUDE)
  void trialsSetExactlyTheParametersOfTheirBenchmarks(SuiteName name) {
    List<Trial> trials =
        name.suite.comparisons(Long.MAX_VALUE).stream().flatMap(Comparison::trials).toList();
    assertThat(trials)
        .isNotEmpty()
        .allSatisfy(
            trial -> assertThat(parameters(trial)).hasSameElementsAs(trial.parameters().keySet()));
  }

  private static List<String> parameters(Trial trial) {
    Method method =
        Stream.of(trial.benchmark().getMethods())
            .filter(candidate -> candidate.getName().equals(trial.operation()))
            .findFirst()
            .orElseThrow();
    return Stream.concat(Stream.of(trial.benchmark()), Stream.of(method.getParameterTypes()))
        .flatMap(state -> Stream.of(state.getFields()))
        .filter(field -> field.isAnnotationPresent(Param.class))
        .map(Field::getName)
        .toList();
  }
}
