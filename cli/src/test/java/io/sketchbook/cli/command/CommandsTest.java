package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomSpec;
import io.sketchbook.cli.support.CliTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest extends CliTestBase {
  @Test
  void anOptionsValueMayBeTheNameOfACommand() {
    run("--store ring check seen").failsWith("there is no store at", "/ring;");
    run("check seen --store ring").failsWith("there is no store at", "/ring;");
    assertThat(run("dedupe list --csv-column count", "count\n1\n1\n").succeeds())
        .isEqualTo("count\n1\n");
  }

  @Test
  void checkPrintsWhatWasAddedAndSaysWhenThatIsNothing() {
    run("create bloom users --capacity 1k --fpp 1e-6").succeeds();
    assertThat(run("add users", "ann\nbob\n").succeeds()).isEmpty();
    run("create bloom users --capacity 1k --fpp 1e-6").succeeds();
    run("create bloom users --capacity 2k").failsWith("capacity=1000", "capacity=2000");
    assertThat(run("check users", "bob\neve\nbob\n").succeeds()).isEqualTo("bob\nbob\n");
    assertThat(run("check users --absent", "bob\neve\n").succeeds()).isEqualTo("eve\n");
    assertThat(run("check users", "eve\n")).isEqualTo(new Result(1, "", ""));
    run("check nobody", "eve\n").failsWith("no sketch named 'nobody'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fingerprint-set --seed 7                        | "kind":"fingerprint-set","seed":7
          fingerprint-set --capacity 50k --max-size 1GB   | "sizeHint":50000,"maxSize":1000000000
          fingerprint-set --window 1d --no-renewal        | "window":"PT24H","renews":false
          bloom --allow-overfill --seed 7                 | "overfill":true,"seed":7
          scalable-bloom --growth-factor 4 --max-size 1GB | "growthFactor":4,"maxSize":1000000000
          counting-bloom --fpp 0.1%                       | "fpp":0.001
          expiring-bloom --window 1d --generations 4      | "window":"PT24H","generations":4
          """)
  void everyKindOfFilterIsCreatedAsPlanned(String kindAndOptions, String parameters) {
    assertThat(run("plan " + kindAndOptions + " --json").succeeds()).contains(parameters);
    run("create " + kindAndOptions + " s").succeeds();
    run("add s", "a\n").succeeds();
    assertThat(run("check s", "a\nb\n").succeeds()).isEqualTo("a\n");
    assertThat(run("info s --json").succeeds()).contains(parameters, "\"estimatedKeys\":1,");
  }

  @Test
  void removeUndoesOneAddOnACountingFilterAndRefusesAPlainOne() {
    run("create counting-bloom c --capacity 1k").succeeds();
    run("add c", "a\nb\nb\n").succeeds();
    run("remove c", "a\nb\n").succeeds();
    assertThat(run("remove c", "a\n"))
        .isEqualTo(new Result(0, "", "sketchbook: keys skipped as not in 'c': 1\n"));
    assertThat(run("check c", "a\nb\n").succeeds()).isEqualTo("b\n");
    run("dedupe c").failsWith("counting filter");
    run("create bloom s --capacity 1k").succeeds();
    run("remove s").failsWith("create a counting-bloom");
  }

  @Test
  void replaceSwapsInTheStagedSketch() {
    run("dedupe live", "old\n").succeeds();
    run("dedupe staged --capacity 1k", "new\n").succeeds();
    run("replace live staged").succeeds();
    assertThat(run("check live", "old\nnew\n").succeeds()).isEqualTo("new\n");
    run("replace live staged").failsWith("'staged'");
    run("replace live live").failsWith("'live'");
  }

  @Test
  void planShowsTheSpecBesideTheClassicalFilter() {
    assertThat(run("plan bloom --capacity 100M --fpp 1%").succeeds())
        .containsPattern("capacity +100,000,000\n")
        .containsPattern("size +1[23]\\d MB\n")
        .containsPattern("classical bits +958,505,838\n")
        .containsPattern("classical probes +7\n");
    assertThat(run("plan bloom --capacity 1e6 --size 2MiB --json").succeeds())
        .contains("\"size\":" + BloomSpec.ofSize(2 << 20, 1_000_000).sizeInBytes() + ",");
    assertThat(store()).doesNotExist();
  }

  @Test
  void infoAndListShowTheLoadAndKeepNamesAsText() {
    assertThat(run("list").succeeds()).isEmpty();
    assertThat(run("list --json").succeeds()).isEqualTo("[]\n");
    run("create bloom 방문자 --capacity 10k").succeeds();
    run("create bloom @|\u001b[2J\"|@ --capacity 10k").succeeds();
    run("add 방문자", "a\nb\nc\n").succeeds();
    assertThat(run("info 방문자 --json").succeeds())
        .startsWith("{\"name\":\"방문자\",\"kind\":\"bloom\",\"capacity\":10000,\"fpp\":0.01,")
        .contains("\"estimatedKeys\":3,", "\"keyForms\":[\"text\"]", "\"mayHaveLostAdds\":false");
    assertThat(run("list").succeeds())
        .contains("\n@|\\u001b[2J\"|@  bloom", "\n방문자          bloom");
    assertThat(run("list --json").succeeds()).contains("\"@|\\u001B[2J\\\"|@\"");
  }

  @Test
  void aDamagedSketchHidesNoOtherAndCanBeDeleted() throws IOException {
    run("create bloom good --capacity 1k").succeeds();
    Files.writeString(store().resolve("bad.sketch"), "junk");
    assertThat(run("list").failsWith("bad.sketch").out()).contains("good");
    run("info bad").failsWith("bad.sketch");
    run("delete bad").succeeds();
    run("delete bad").failsWith("no sketch named 'bad'");
  }

  @Test
  void commandsThatReadWriteNothing() throws IOException {
    run("dedupe s", "a\n").succeeds();
    Path copy = Files.createDirectory(directory.resolve("copy"));
    Files.copy(store().resolve("s.sketch"), copy.resolve("s.sketch"));
    for (String command : List.of("check s", "info s", "list")) {
      assertThat(run(command + " --store " + copy, "a\n").succeeds())
          .isEqualTo(run("--store " + copy + " " + command, "a\n").succeeds());
    }
    try (Stream<Path> files = Files.list(copy)) {
      assertThat(files).containsExactly(copy.resolve("s.sketch"));
    }
    assertThat(copy.resolve("s.sketch")).hasSameBinaryContentAs(store().resolve("s.sketch"));
  }

  @Test
  void everyCommandHasHelpWithExamplesOfItself() {
    String help = run("--help").succeeds();
    List<String> commands =
        help.substring(help.indexOf("Commands:"), help.indexOf("Examples:"))
            .lines()
            .filter(line -> line.matches("  [a-z].*"))
            .map(line -> line.strip().split(" ", 2)[0])
            .toList();
    assertThat(commands).contains("dedupe", "list");
    for (String command : commands) {
      assertThat(run(command + " --help").succeeds())
          .containsPattern("(?s)Examples:.*sketchbook " + command)
          .doesNotContain("%%");
    }
    assertThat(run("--version").succeeds()).matches("sketchbook \\d+\\.\\d+\\S*\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                  | see 'sketchbook --help'
          dedup s                             | no command 'dedup', only dedupe,
          dedupe                              | NAME
          dedupe s --bogus                    | see 'sketchbook dedupe --help'
          dedupe s --delimiter ;              | needs --csv-column
          add s                               | there is no store at
          create blom s                       | 'blom' is not one of [fingerprint-set, bloom
          create bloom s --capacity lots      | 'lots' is not a count
          create bloom s --capacity 0         | capacity is 0
          create bloom s --window 1h          | bloom has no --window
          create expiring-bloom s             | needs a window
          create hll s --capacity 5           | hll has no --capacity
          create hll s --precision 30         | precision is 30
          create count-min s -k 5             | count-min has no --k
          create count-min s --depth 2 --delta 1% | --depth or --delta
          create top-k s --max-key-length 4GiB | from 8 to 1MiB
          create ring s                       | needs nodes
          create ring s --nodes a,a           | listed twice
          restore s absent.snap               | no such file
          add s --weighted --json-field k     | not CSV or JSON
          create bloom s --fpp 2              | fpp is 2
          create bloom s --fpp 1% --size 1MB  | --size or --fpp
          """)
  void aMistakeGetsOneLineAndCreatesNothing(String command, String message) {
    assertThat(run(command).failsWith(message).out()).isEmpty();
    assertThat(store()).doesNotExist();
  }
}
