package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class InputTest extends InputTestBase {
  private static final int LINE_LIMIT = 16 << 20;

  @Test
  void linesThatEndInCrAloneAreNotTakenForOneKey() {
    assertThat(run("dedupe s", "a\rb\r").succeeds()).isEqualTo("a\nb\n");
    assertThat(run("dedupe s", "a\rb\rc\n").succeeds()).isEqualTo("a\rb\rc\n");
  }

  @Test
  void linesOfAnyBytesAndLengthComeOutAsTheyWentIn() {
    Random random = new Random(1);
    StringBuilder lines = new StringBuilder("\u00ef\u00bb");
    for (int i = 0; i < 5000; i++) {
      random
          .ints(random.nextInt(i % 1000 == 0 ? 600_000 : 40), 0, 256)
          .filter(b -> b != '\n')
          .forEach(b -> lines.append((char) b));
      lines.append(" #").append(i).append('\n');
    }
    byte[] input = lines.toString().getBytes(ISO_8859_1);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    run("dedupe s", new ByteArrayInputStream(input), out).succeeds();
    assertThat(out.toByteArray()).isEqualTo(input);
  }

  @Test
  void aLinePastTheLimitIsRefusedAfterThoseBeforeIt() throws IOException {
    String longest = "x".repeat(LINE_LIMIT);
    Path file = file("big", longest + "\r\nb\n" + longest + "x\nc\n");
    Result result = run("dedupe s " + file).failsWith(file + ", line 3", "16 MiB");
    assertThat(result.out().lines().map(String::length)).containsExactly(LINE_LIMIT, 1);
  }

  @Test
  void filesAreReadInOrderAndCheckedFirst() throws IOException {
    Path first = file("first", "a\nb");
    run("dedupe s " + first + " missing").failsWith("missing", "no such file");
    run("dedupe s " + directory).failsWith("is a directory");
    assertThat(store()).doesNotExist();
    assertThat(run("dedupe s " + first + " -", "c\na\n").succeeds()).isEqualTo("a\nb\nc\n");
  }

  @Test
  void theFirstBadRecordOfManyBatchesIsTheOneNamed() {
    String good = numbered("{\"k\":%d}\n", 0, 30_000);
    String input = good + "{}\n" + numbered("{\"k\":%d}\n", 30_000, 35_000) + "[\n";
    assertThat(dedupe("--json-field k", input).failsWith("line 30001: there is no field").out())
        .isEqualTo(good);
    String table = "v,k\n\"two\nlines\",x\n" + numbered("v,%d\n", 0, 30_000);
    assertThat(dedupe("--csv-column k", table + "short\nv,\"open").failsWith("line 30004").out())
        .isEqualTo(table);
  }

  @Test
  void noRecordBehindABadOneIsAdded() {
    run("create count-min c --width 64 --depth 1").succeeds();
    String input = "v,k\n" + "v,a\n".repeat(20_000) + "short\n" + "v,a\n".repeat(50_000);
    run("add c --csv-column k", input).failsWith("line 20002");
    assertThat(run("freq c", "a").succeeds()).isEqualTo("20000\ta\n");
  }

  @Test
  void aRowOfMillionsOfCellsFitsInASmallHeap() throws Exception {
    Path table = file("wide.csv", "k,v\n" + "1,".repeat(8_000_000) + "\n1,again\n");
    try (ChildJvm child =
        startIn("\"$@\" > out", List.of("-Xmx96m"), "dedupe", "s", "--csv-column", "k", table)) {
      assertThat(child.exitStatus()).isZero();
    }
    assertThat(directory.resolve("out")).hasSize(Files.size(table) - "1,again\n".length());
  }

  @Test
  void standardStreamsThatDoNotBlockAreWaitedFor() throws Exception {
    file("keys", urls(0, 10_000));
    // The reader holds back until the pipe is full, and the writer until all has been read.
    String script =
        """
        unblock='fcntl($_, F_SETFL, O_NONBLOCK) or die for STDIN, STDOUT; exec @ARGV'
        { cat keys; until [ -e done ]; do sleep 0.02; done; echo last; } |
          { perl -MFcntl -e "$unblock" "${jvm[@]}" dedupe s; status=$?; touch done; exit $status; } |
          { IFS= read -r first; sleep 0.1; head -n 9999 | wc -l; sleep 0.1; touch done; cat; }
        """;
    assertThat(shell(script).succeeds()).isEqualToIgnoringWhitespace("9999 last");
  }

  @Test
  void longKeysMeetThoseOfJavaAndAreNeverWronglyAbsent() {
    try (SketchStore store = SketchStore.open(store())) {
      store.bloom("ids", 100, 1e-6).add(Long.MIN_VALUE);
      store.bloom("words", 100, 1e-6).add("42");
      store.bloom("both", 100, 1e-6).add("42");
      store.bloom("both", 100, 1e-6).add(7L);
    }
    String min = Long.MIN_VALUE + "\n";
    run("add ids --keys long", "+07\n").succeeds();
    assertThat(run("check ids --keys long", min + "7\n8\n").succeeds()).isEqualTo(min + "7\n");
    run("check ids", min).failsWith("add --keys long");
    run("add ids --keys text", min).failsWith("only long keys");
    run("check words --keys long", "42").failsWith("only text keys");
    run("check both", "42").failsWith("choose");
    assertThat(run("check both --keys text", "42\n7").succeeds()).isEqualTo("42\n");
  }

  private static String numbered(String format, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> format.replace("%d", Integer.toString(i)))
        .collect(Collectors.joining());
  }
}
