package io.sketchbook.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Key;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class KeyOptionsTest extends InputTestBase {
  private static final String GAPS = "{}\n{\"k\":1}\n{\"k\":null}\n{\"k\":1}\n{}\n{\"k\":2}\n";

  @Test
  void severalPartsAreTheKeyThatJavaMakes() {
    String table = text("id,shop/7,ab/07,ab/7,a/");
    assertThat(run("dedupe s --csv-column shop --csv-column id --keys text,long", table).succeeds())
        .isEqualTo(text("id,shop/7,ab/7,a/"));
    run("add s --json-field a --json-field b.c", "{\"b\":{\"c\":\"y\"},\"a\":\"x\"}").succeeds();
    run("add s --csv-record", text("a;b/p;q/")).succeeds();
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      MembershipFilter filter = store.open("s", MembershipFilter.class);
      assertThat(filter.mightContain(new Key().add("ab").add(7L))).isTrue();
      assertThat(filter.mightContain(new Key().add("ab").add("7"))).isFalse();
      assertThat(filter.mightContain(new Key().add("x").add("y"))).isTrue();
      assertThat(filter.mightContain(new Key().add("p").add("q"))).isTrue();
    }
  }

  @Test
  void recordsWithoutAKeyAreSkippedOrPassedAndCounted() {
    assertThat(run("dedupe s --json-field k --missing skip", GAPS))
        .isEqualTo(told("{\"k\":1}\n{\"k\":2}\n", "skipped 3 records"));
    assertThat(run("dedupe s --json-field k --missing pass", GAPS))
        .isEqualTo(told("{}\n{\"k\":null}\n{}\n", "passed 3 records"));
    assertThat(run("check s --csv-column k --missing pass", text("v,k/a,9/b/c,2/")))
        .isEqualTo(told(text("v,k/b/c,2/"), "passed 1 record"));
    assertThat(run("add s --json-field k --missing skip", GAPS.repeat(2000)))
        .isEqualTo(told("", "skipped 6,000 records"));
    run("add s --json-field k --missing pass", GAPS).failsWith("use --missing skip");
  }

  @Test
  void recordsThatPassDoNotMakeAnUndeliveredOneCountAsPrinted() {
    String command = "dedupe s --json-field k --missing pass";
    String expected = "{}\n{\"k\":1}\n{\"k\":null}\n{}\n{\"k\":2}\n";
    Result failed = run(command, new ByteArrayInputStream(utf8(GAPS)), fullDisk());
    assertThat(failed.status()).isEqualTo(2);
    assertThat(run(command, GAPS).out()).isEqualTo(expected);
    assertThat(run(command, GAPS).out()).isEqualTo("{}\n{\"k\":null}\n{}\n");
  }

  @Test
  void keysAreNormalizedAndRecordsAreNot() {
    byte[] lines = utf8(" Émile\t\némile\u00a0\n \nANN\nann\n");
    assertPrintsAndReads(
        "--trim --ignore-case", lines, " Émile\t\nANN\n", text("émile/émile/ann/ann/"));
    assertThat(keysOf("--csv-record --trim", utf8(text("a,b/ X , y/")))).isEqualTo("X\ty\n");
    assertThat(keysOf("--json-field k --ignore-case", utf8("{\"k\":\" A\"}"))).isEqualTo(" a\n");
  }

  @Test
  void recordsMayEndInNul() {
    assertThat(run("dedupe s -z", "a\nb\0c\r\0a\nb\0a").succeeds()).isEqualTo("a\nb\0c\r\0a\0");
    assertThat(run("check s -z --json-field k", "{\n\"k\":\"a\"}\0{\"k\":\"b\"}").succeeds())
        .isEqualTo("{\n\"k\":\"a\"}\0");
    run("create ring r --nodes n").succeeds();
    assertThat(run("route r -z", "a\nb\0c").succeeds()).isEqualTo("n\ta\nb\0n\tc\0");
  }

  @Test
  void anUnfinishedRecordInAFileIsEndedWithNul() throws Exception {
    file("out", "old\n");
    shell("printf 'a\\nb\\0a\\nb\\0' | sketchbook dedupe s -z >> out").succeeds();
    assertThat(read("out")).isEqualTo("old\n\0a\nb\0");
  }

  @Test
  void sealedFiltersTakeTheSameOptions() {
    Path filter = directory.resolve("f.filter");
    run("seal " + filter + " --fpp 1e-9 --csv-column k --ignore-case", text("v;K/1;Ann/"))
        .succeeds();
    assertThat(run("check -z --trim --filter " + filter, " ann\0bob\0").succeeds())
        .isEqualTo(" ann\0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --keys long                               | line 2: --keys long needs a whole number
          --json-field a --json-field b --keys long | one form for each part
          --missing skip                            | needs --csv-column or --json-field
          --csv-record --csv-column k               | takes all columns
          --csv-record -z                           | -z is for lines and JSON
          --quotes none                             | needs --csv-column
          """)
  void optionsThatDoNotFitAreNamed(String options, String message) {
    dedupe(options, "1\n1.5\n").failsWith(message);
  }

  private static Result told(String out, String count) {
    return new Result(0, out, "sketchbook: " + count + " without a key\n");
  }
}
