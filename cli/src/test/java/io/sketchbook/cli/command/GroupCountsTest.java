package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.support.CliTestBase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on a keyed-hll. */
class GroupCountsTest extends CliTestBase {
  private static final String VISITS = "/\tann\n/\tbob\r\n\n\t\n/é\tann\n/\tann";
  private static final String RANKING = "2\t/\n1\t/é\n";

  @BeforeEach
  void createSketch() {
    run("create keyed-hll s").succeeds();
  }

  @Test
  void linesCsvJsonAndJavaGiveTheSamePairs() {
    run("add s", VISITS).succeeds();
    assertThat(run("top s").succeeds()).isEqualTo(RANKING);
    run("add s --csv-column u --by p --delimiter ;", "u;p\nann;/\n;\n\"ann\";/é\n").succeeds();
    run("add s --json-field u --by p", "{\"x\":{\"p\":1},\"p\":\"/\\u00e9\",\"u\":\"ann\"}\n")
        .succeeds();
    try (SketchStore store = SketchStore.open(store())) {
      store.keyedHyperLogLog("s").add("/", "bob");
    }
    assertThat(run("top s").succeeds()).isEqualTo(RANKING);
    run("add s --csv-column u --by p", "p,u\n/,cy\n").succeeds();
    run("add s --json-field u --by p", "{\"u\":1,\"p\":2}\n").succeeds();
    assertThat(run("freq s", "2\n/none\n/\n2\n").succeeds())
        .isEqualTo("1\t2\n0\t/none\n3\t/\n1\t2\n");
  }

  @Test
  void severalSketchesAreReadAsTheirMergeIs() throws IOException {
    run("create keyed-hll s2 --precision 12").succeeds();
    run("add s", VISITS).succeeds();
    run("add s2", "/\tann\n/\tcy\n/new\tcy\n").succeeds();
    run("merge all s s2").succeeds();
    Path snapshot = directory.resolve("all.snap");
    run("snapshot all " + snapshot).succeeds();
    run("restore copy " + snapshot).succeeds();
    assertThat(run("verify copy").succeeds()).contains("keyed-hll", "ok");
    for (String union : new String[] {"s s2", "--prefix s", "all", "copy"}) {
      assertThat(run("top -n 2 " + union).succeeds()).isEqualTo("3\t/\n1\t/new\n");
      assertThat(run("count --bounds " + union).succeeds()).isEqualTo("3\t3\t3\n");
    }
    Path pages = file("pages", "/\n");
    assertThat(run("freq s --with s2 " + pages).succeeds()).isEqualTo("3\t/\n");
    assertThat(run("freq --prefix s " + pages + " -", "/é\n").succeeds())
        .isEqualTo("3\t/\n1\t/é\n");
  }

  @Test
  void freqSumsTheCountsOfFrequencySketches() {
    run("create count-min a").succeeds();
    run("create top-k b").succeeds();
    run("add a --weighted", "2\tx\n" + Long.MAX_VALUE + "\ty\n").succeeds();
    run("add b", "x\ny\n").succeeds();
    assertThat(run("freq a --with b --with a", "x\ny\n").succeeds())
        .isEqualTo("3\tx\n" + Long.MAX_VALUE + "\ty\n");
  }

  @Test
  void groupsAndKeysHaveTheirOwnForms() {
    try (SketchStore store = SketchStore.open(store())) {
      KeyedHyperLogLog sketch = store.keyedHyperLogLog("s");
      sketch.add(-42, 7);
    }
    for (String command : new String[] {"top s", "freq s", "add s --keys long"}) {
      run(command).failsWith("'s' holds long groups; add --groups long");
    }
    run("add s --groups long").failsWith("'s' holds long keys; add --keys long");
    String add = "add s --groups long --keys long";
    run(add, "-42\t7\n-42\t8\n5\tx\n").failsWith("line 3: --keys long needs", "'x'");
    run(add, "6\t7\ny\t7\n").failsWith("line 2: --groups long needs", "'y'");
    assertThat(run("top s --groups long").succeeds()).isEqualTo("2\t-42\n1\t6\n");
    assertThat(run("freq s --groups long", "-42\n").succeeds()).isEqualTo("2\t-42\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                     | a>x~a x                     | 'line 2: a keyed-hll needs group<TAB>key, but ''a x'' has no tab'
          ''                     | a>x~a>y>noon                | has several tabs
          ''                     | a>x~LONG>y                  | line 2: the group has 4097 bytes
          ' --csv-column u --by p' | u,p~x,a~y                 | 'line 3: ''p'' is column 2'
          ' --json-field u --by p' | {"u":1,"p":"a"}~{"u":2}   | line 2: there is no field 'p'
          ' --json-field u --by p' | {"u":1,"p":"a"}~{"u":2,"p":null} | the field 'p' is null
          """)
  void aBadRecordStopsTheRunAfterThoseBeforeIt(String options, String input, String error) {
    String lines = input.replace('>', '\t').replace('~', '\n').replace("LONG", "g".repeat(4097));
    run("add s" + options, lines).failsWith(error);
    assertThat(run("top s").succeeds()).isEqualTo("1\ta\n");
  }

  @Test
  void optionsThatDoNotFitTheKindAreRefused() {
    run("create top-k t").succeeds();
    run("add t --csv-column u --by p").failsWith("'t' is of kind top-k; --by needs a keyed-hll");
    run("add s --by p").failsWith("--by needs --csv-column or --json-field");
    run("add s --json-field u").failsWith("of the groups with --by");
    run("add s --csv-column u --by p", "u,q\n").failsWith("there is no column 'p'");
    run("add s --weighted").failsWith("--weighted needs a count-min or a top-k");
    run("top s --keys long").failsWith("use --groups in place of --keys");
    for (String command : new String[] {"add t", "freq t", "top t"}) {
      run(command + " --groups long").failsWith("--groups needs a keyed-hll");
    }
    for (String command : new String[] {"top s t", "count s t", "freq s --with t"}) {
      run(command).failsWith("'t' is of kind top-k; ");
    }
  }

  @Test
  void groupsOfTheGreatestLengthFillSeveralBatches() {
    String group = "g".repeat(4096);
    run("add s", urls(0, 300).replace("https:", group + "\t")).succeeds();
    assertThat(run("top s").succeeds()).isEqualTo("300\t" + group + "\n");
  }

  @Test
  void onlyInfoReadsEveryGroup() {
    run("add s", VISITS + "\n/z\tcy").succeeds();
    assertThat(run("info s --json").succeeds())
        .contains("\"groupForms\":[\"text\"]", "\"groups\":3,\"estimatedKeys\":3,");
    for (String command : new String[] {"list --json", "watch --count 1 --json"}) {
      assertThat(run(command).succeeds()).contains("standardError").doesNotContain("estimatedKeys");
    }
  }

  @Test
  void controlCharactersInAGroupAreEscapedOnATerminalAndInJson() {
    run("add s", "\033[2J\"\tx\n").succeeds();
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(run("top s").succeeds()).endsWith(" \\u001b[2J\"\n");
    assertThat(run("top s --json").succeeds())
        .isEqualTo("[{\"count\":1,\"key\":\"\\u001B[2J\\\"\"}]\n");
  }
}
