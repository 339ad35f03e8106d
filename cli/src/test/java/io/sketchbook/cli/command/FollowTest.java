package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class FollowTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource({"top-k -k 2, a", "top-k -k 2 --window 1h, a", "keyed-hll, a\tvisitor"})
  void eachRankingShowsWhatWasAddedSinceTheLast(String kind, String line) {
    run("create " + kind + " s").succeeds();
    assertThat(followWhile("s --json", () -> run("add s", line + "\n").succeeds()))
        .isEqualTo("[]\n[{\"count\":1,\"key\":\"a\"}]\n");
    assertThat(run("top s --follow --count 2 --interval 1ms").succeeds())
        .isEqualTo("1\ta\n\n1\ta\n\n");
  }

  @Test
  void aSketchThatJoinsThePrefixIsRankedToo() {
    run("create top-k s1 -k 2").succeeds();
    terminals = Set.of(Terminal.Stream.OUT);
    Runnable join =
        () -> {
          run("create top-k s2 -k 2").succeeds();
          run("add s2", "a\n").succeeds();
        };
    assertThat(followWhile("--prefix s", join))
        .isEqualTo(
            Terminal.redrawn(List.of("s1", "no keys"))
                + Terminal.redrawn(List.of("s1 and 1 more", "1 ██████████ a")));
  }

  @Test
  void aTerminalGetsWhatFitsAndNoOrdersFromKeys() {
    run("create top-k s -k 9 --window 1h").succeeds();
    String counts = "1000\t%s\n500\t\033[2J\n250\t%s\n100\t%s\n1\tbelow the screen\n";
    run("add s --weighted", counts.formatted("語".repeat(12), "x".repeat(23), "y".repeat(24)))
        .succeeds();
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(run("top s --last 5m --follow --count 1").succeeds())
        .isEqualTo(
            Terminal.redrawn(
                List.of(
                    "s: 1,851 in the last 5m",
                    "1,000 ██████████ " + "語".repeat(11) + "…",
                    "  500 █████      \\u001b[2J",
                    "  250 ██▌        " + "x".repeat(23),
                    "  100 █          " + "y".repeat(22) + "…")));
  }

  @Test
  void keysStayEscapedWhenTheTerminalCanNoLongerBeMeasured() {
    run("create top-k s -k 2").succeeds();
    run("add s", "\007\n").succeeds();
    terminals = Set.of(Terminal.Stream.OUT);
    assertThat(followWhile("s", () -> terminals = Set.of()))
        .isEqualTo(Terminal.redrawn(List.of("s", "1 ██████████ \\u0007")).repeat(2));
  }

  @Test
  void optionsThatWouldDoNothingAreRefused() {
    run("top s --count 5").failsWith("need --follow");
    run("top s --follow --interval 0s").failsWith("above 0");
  }

  /** Follows for two rankings, and runs an action between them. */
  private String followWhile(String arguments, Runnable action) {
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() == 0) {
              action.run();
            }
            super.write(bytes, offset, length);
          }
        };
    String command = "top --follow --count 2 --interval 1ms " + arguments;
    return run(command, InputStream.nullInputStream(), out).succeeds();
  }
}
