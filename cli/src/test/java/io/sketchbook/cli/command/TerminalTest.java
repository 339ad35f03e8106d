package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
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
        try sn; try create top; try create ring r --no; try route --rep
        """;
    Process bash = new ProcessBuilder("bash", "-c", complete, script.toString()).start();
    assertThat(bash.inputReader(UTF_8).lines())
        .containsExactly("snapshot", "top-k", "--nodes", "--replicas");
  }
}
