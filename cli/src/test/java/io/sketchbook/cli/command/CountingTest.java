package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Distinct counts, frequencies, the top keys, and merging them. */
@Tag("slow")
class CountingTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hll --precision 10 --seed 7                  | "precision":10,"seed":7
          count-min --epsilon 1% --delta 0.1%          | "width":272,"depth":7,"conservative":false
          count-min --width 1k --conservative --seed 7 | "width":1000,"depth":5,"conservative":true,"seed":7
          top-k -k 3 --max-key-length 1KiB --depth 2   | "k":3,"maxKeyLength":1024,"width":16384,"depth":2
          ring --nodes a,b --points-per-node 8         | "pointsPerNode":8
          """)
  void everyKindThatIsNoFilterIsCreatedAsPlanned(String kindAndOptions, String parameters) {
    assertThat(run("plan " + kindAndOptions + " --json").succeeds()).contains(parameters);
    run("create " + kindAndOptions + " s").succeeds();
    run("create " + kindAndOptions + " s").succeeds();
    assertThat(run("info s --json").succeeds()).contains(parameters);
    assertThat(run("list").succeeds()).containsPattern("\ns +" + kindAndOptions.split(" ", 2)[0]);
  }

  @Test
  void countTakesTheUnionOfNamesAndAPrefixOrOneFilter() {
    run("create hll day/1 day/2 other").succeeds();
    run("add day/1", urls(0, 20)).succeeds();
    run("add day/2", urls(10, 30)).succeeds();
    run("add other", urls(30, 35)).succeeds();
    assertThat(run("count day/1").succeeds()).isEqualTo("20\n");
    assertThat(run("count --prefix day/").succeeds()).isEqualTo("30\n");
    assertThat(run("count other --prefix day/ --bounds").succeeds()).isEqualTo("35\t34\t36\n");
    run("count --prefix night/").failsWith("no sketch's name starts with 'night/'");
    run("dedupe seen", "a\nb\n").succeeds();
    assertThat(run("count seen").succeeds()).isEqualTo("2\n");
    run("count seen other").failsWith("one filter");
    run("count other seen").failsWith("fingerprint-set");
  }

  @Test
  void aPrefixListsAndDeletesButAnEmptyOneIsRefused() {
    run("create hll a/1 a/2 b").succeeds();
    assertThat(run("list --prefix a/").succeeds()).hasLineCount(3).doesNotContain("\nb ", "FPP");
    run("delete --prefix ").failsWith("empty --prefix");
    run("delete").failsWith("name a sketch");
    run("delete --prefix a/").succeeds();
    run("delete --prefix a/").succeeds();
    assertThat(run("list").succeeds()).hasLineCount(2).contains("\nb ");
    run("list a/1").failsWith("no sketch named 'a/1'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"count-min", "count-min --conservative", "top-k -k 5"})
  void freqAnswersEveryKeyInOrderAcrossBatches(String kind) {
    run("create " + kind + " s").succeeds();
    run("add s", "a\nb\na\n".repeat(5000)).succeeds();
    run("add s --weighted", "1000000000000\tc\td\r\n\n0\te\n").succeeds();
    assertThat(run("freq s", "b\ne\na\nc\td\n".repeat(2000)).succeeds())
        .isEqualTo("5000\tb\n0\te\n10000\ta\n1000000000000\tc\td\n".repeat(2000));
    assertThat(run("info s --json").succeeds()).contains("\"total\":1000000015000,");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a", "5", "5 a", "-5\ta", "1.5\ta", "1,000\ta", "\ta", "9223372036854775808\ta"})
  void aBadWeightStopsAtItsLine(String line) {
    run("create count-min s --width 100").succeeds();
    run("add s --weighted", "2\ta\n" + line + "\n3\ta\n").failsWith("line 2", "count");
    assertThat(run("freq s", "a\n").succeeds()).isEqualTo("2\ta\n");
  }

  @Test
  void weightedLinesThatEndInCrAloneAreNotTakenForOneKey() {
    run("create count-min s --width 100").succeeds();
    run("add s --weighted", "2\ta\r3\tb\r").succeeds();
    assertThat(run("freq s", "a\nb\n").succeeds()).isEqualTo("2\ta\n3\tb\n");
    run("add s --weighted", "2\ta\r3\tb\n").failsWith("line 1", "LF or CRLF");
  }

  @Test
  void topReadsSeveralAsOneAndMergeAddsThem() {
    run("create top-k -k 3 m/1 m/2").succeeds();
    run("add m/1 --weighted", "8\ta\n6\tb\n1\tc\n").succeeds();
    run("add m/2 --weighted", "4\tb\n5\t\n").succeeds();
    String both = "10\tb\n8\ta\n5\t\n";
    assertThat(run("top m/1 --prefix m/").succeeds()).isEqualTo(both);
    assertThat(run("top m/1 -n 1 --json").succeeds()).isEqualTo("[{\"count\":8,\"key\":\"a\"}]\n");
    run("merge m/all m/1 m/2").succeeds();
    assertThat(run("top m/all").succeeds()).isEqualTo(both);
    run("merge m/all --prefix m/").succeeds();
    assertThat(run("top m/all -n 1").succeeds()).isEqualTo("20\tb\n");
  }

  @Test
  void aKeyTooLongForATopKIsRefusedWithItsLineButCanBeAskedFor() {
    run("create top-k s -k 2 --max-key-length 8").succeeds();
    run("add s", "a\n123456789\n").failsWith("line 2", "9 bytes");
    run("add s --weighted", "1\ta\n1\t123456789\n").failsWith("line 2", "9 bytes");
    assertThat(run("freq s", "a\n123456789\n").succeeds()).isEqualTo("2\ta\n0\t123456789\n");
  }

  @Test
  void aNewlineInAKeyForgesNoLine() {
    String csv = "k,v\n\"a\n9\tb\",1\n";
    run("create top-k s -k 2").succeeds();
    run("add s --csv-column k", csv).succeeds();
    assertThat(run("top s").succeeds())
        .isEqualTo("1\ta\\u000a9\tb\n")
        .isEqualTo(run("freq s --csv-column k", csv).succeeds());
  }

  @Test
  void longKeysMeetThoseOfJava() {
    try (SketchStore store = SketchStore.open(store())) {
      store.topK("ids", 2).add(-42L, 3);
      store.hyperLogLog("users").add(7L);
    }
    for (String command : List.of("top ids", "freq ids", "add ids", "add users")) {
      run(command, "7\n").failsWith("add --keys long");
    }
    run("add ids --keys long", "7\n-42\n").succeeds();
    run("add ids --keys long --weighted", "2\t-42\n").succeeds();
    assertThat(run("top ids --keys long").succeeds()).isEqualTo("6\t-42\n1\t7\n");
    assertThat(run("freq ids --keys long", "-42\n").succeeds()).isEqualTo("6\t-42\n");
    run("add users --keys long", "7\n8\n").succeeds();
    assertThat(run("count users").succeeds()).isEqualTo("2\n");
  }

  @Test
  void aCommandRefusesASketchOfTheWrongKindAndNamesThatKind() {
    run("create hll s").succeeds();
    for (String command :
        List.of("check", "dedupe", "freq", "top", "route", "ring", "add --weighted")) {
      run(command + " s", "1\ta\n").failsWith("'s' is of kind hll; ");
    }
  }
}
