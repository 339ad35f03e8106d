package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Key;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TerminalTest extends CliTestBase {
  @Test
  void topDrawsBarsAndEscapesKeysOnATerminalOnly() {
    run("create top-k s -k 2").succeeds();
    run("add s --weighted", "1000\ta\n250\t\033[2Jb\n").succeeds();
    assertThat(run("top s").succeeds()).isEqualTo("1000\ta\n250\t\033[2Jb\n");
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(run("top s").succeeds())
        .isEqualTo("1,000 ██████████ a\n  250 ██▌        \\u001b[2Jb\n");
  }

  @Test
  void topShowsEveryByteOfAKeyThatIsNotUtf8AndForgesNoLine() {
    try (SketchStore store = SketchStore.open(store())) {
      TopK top = store.topK("s", 3);
      top.add(new Key().add("a\\").add("\033"), 4);
      top.add(UUID.fromString("0a410a42-0a43-4a44-8a45-464748494aff"), 2);
      top.add(UUID.fromString("0a410a42-0a43-4a44-8a45-464748494afe"), 1);
    }
    assertThat(run("top s").succeeds()).hasLineCount(3);
    assertThat(run("top s --json").succeeds())
        .containsSubsequence(
            "\"hex\":\"615cff020000001bff01000000\"",
            "\"hex\":\"0a410a420a434a448a45464748494aff\"",
            "\"hex\":\"0a410a420a434a448a45464748494afe\"");
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(run("top s").succeeds().lines())
        .containsExactly(
            "4 ██████████ a\\x5c\\xff\\x02\\x00\\x00\\x00\\x1b\\xff\\x01\\x00\\x00\\x00",
            "2 █████      \\x0aA\\x0aB\\x0aCJD\\x8aEFGHIJ\\xff",
            "1 ██▌        \\x0aA\\x0aB\\x0aCJD\\x8aEFGHIJ\\xfe");
  }

  @Test
  void watchShowsTheRateOfWhatGrows() {
    run("create count-min busy idle --width 100").succeeds();
    ByteArrayOutputStream addsAfterEachReport =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            run("add busy --weighted", "1000000\ta\n").succeeds();
          }
        };
    List<String> reports =
        run(
                "watch --count 2 --interval 1ms --json",
                InputStream.nullInputStream(),
                addsAfterEachReport)
            .succeeds()
            .lines()
            .toList();
    assertThat(reports).hasSize(2);
    assertThat(reports.get(0)).doesNotContain("perSecond");
    assertThat(reports.get(1)).containsPattern("busy.*\"perSecond\":[1-9].*idle.*\"perSecond\":0}");
  }

  @Test
  void watchRedrawsATerminalWithinItsSize() {
    run("create hll a b c d e f").succeeds();
    assertThat(run("watch --count 1").succeeds()).isEqualTo(run("list").succeeds() + "\n");
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(run("watch --count 1").succeeds())
        .contains(Terminal.HOME, "and 3 more", "ESTIMATED KEYS")
        .doesNotContain("STANDARD ERROR")
        .hasLineCount(6);
  }

  @Test
  void bashCompletesCommandsKindsAndOptions() throws Exception {
    Path script = file("completion", run("completion").succeeds());
    String complete =
        """
        source "$0"
        try() {
          COMP_WORDS=(sketchbook "$@") COMP_CWORD=$# COMP_LINE="sketchbook $*"
          _complete_sketchbook 2>/dev/null
          echo ${COMPREPLY[*]}
        }
        try sn; try create top; try create ring r --nod; try route --repl
        """;
    Process bash = new ProcessBuilder("bash", "-c", complete, script.toString()).start();
    assertThat(bash.inputReader(UTF_8).lines())
        .containsExactly("snapshot", "top-k", "--nodes", "--replicas");
  }
}
