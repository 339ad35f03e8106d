package io.sketchbook.cli.output;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.cli.support.KillPoints;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.SmallDisk;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real runs whose standard streams are shared, full, broken or closed. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux tells what a pipe holds")
@Timeout(value = 90, threadMode = ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class StandardStreamsTest extends CliTestBase {
  @Test
  void commandsOnDifferentSketchesShareAPipeInWholeLinesOfAnyLength() throws Exception {
    String lines =
        IntStream.range(0, 20_000)
            .mapToObj(
                i -> i + "-".repeat(i % 1000 == 0 ? 100_000 : i % 100 == 0 ? 5000 : 30) + "\n")
            .collect(joining());
    file("in", lines);
    run("create ring ring --nodes n").succeeds();
    run("create bloom empty").succeeds();
    // The pipe is read only once every run has had time to fill it.
    shell(
            """
            { sketchbook dedupe seen in & sketchbook check empty --absent in &
              sketchbook route ring in; wait; } | { sleep 1; dd bs=1k of=out status=none; }
            """)
        .succeeds();
    assertThat(read("out").replace("n\t", "").lines().sorted().toList())
        .isEqualTo(lines.repeat(3).lines().sorted().toList());
  }

  @Test
  void whatABrokenPipeStillHeldComesAgain() throws Exception {
    file("in", urls(0, 50_000));
    shell("sketchbook dedupe seen in | head -c 100000 >loaded").failsWith("will come again");
    int loaded = (int) read("loaded").chars().filter(c -> c == '\n').count();
    assertThat(run("dedupe seen", urls(0, 50_000)).succeeds()).isEqualTo(urls(loaded, 50_000));
  }

  @ParameterizedTest(name = "input ends: {0}")
  @ValueSource(booleans = {true, false})
  void aReaderThatDiesAfterTheLastWriteFailsTheRun(boolean inputEnds) throws Exception {
    String feed = inputEnds ? "printf 'a\\nb\\nc\\n'" : "printf 'a\\nb\\nc\\n'; cat";
    shell("exec 3<&0; sketchbook dedupe seen < <(exec <&3 2>&-; %s) | read -r line".formatted(feed))
        .failsWith("will come again");
    assertThat(run("dedupe seen", "a\nb\nc\n").succeeds()).isEqualTo("b\nc\n");
  }

  @Test
  void aFullDiskKeepsWholeLinesAndARerunAppendsExactlyTheRest() throws Exception {
    file("in", urls(0, 20_000));
    try (SmallDisk disk = SmallDisk.mountIn(directory)) {
      Path room = Files.write(disk.root().resolve("room"), new byte[200_000]);
      Path ballast = disk.fill();
      Files.delete(room);
      Path out = disk.root().resolve("out");
      shell("sketchbook dedupe seen in >" + out).failsWith("cannot write to standard output");
      String kept = Files.readString(out);
      assertThat(kept).endsWith("\n");
      assertThat(kept + run("dedupe seen --dry-run", read("in")).succeeds())
          .isEqualTo(urls(0, 20_000));
      Files.delete(ballast);
      shell("sketchbook dedupe seen in >>" + out).succeeds();
      assertThat(Files.readString(out)).isEqualTo(urls(0, 20_000));
    }
  }

  @Test
  void theHalfLineOfAKilledWriteIsTakenBackButAUsersOwnIsKept() throws Exception {
    file("in", urls(0, 1000));
    Path out = file("out", "mine");
    Object mode = Files.getAttribute(out, "unix:mode");
    try (Debugger victim =
        Debugger.start(flags -> startIn("exec \"$@\" >>out", flags, "dedupe", "seen", "in"))) {
      victim.runTo(KillPoints.APPENDING_TO_FILE, 1);
    }
    // No debugger halts inside a system call, so this is the first page of the write.
    Files.writeString(out, (read("out") + urls(0, 1000)).substring(0, 4096));
    String whole = read("out").substring(0, read("out").lastIndexOf('\n') + 1);
    assertThat(whole).startsWith("mine\n" + urls(0, 1)).hasSizeLessThan(4096);

    shell("sketchbook dedupe seen in >>out").succeeds();
    assertThat(read("out")).isEqualTo(whole + urls(0, 1000));
    assertThat(Files.getAttribute(out, "unix:mode")).isEqualTo(mode);
  }

  @Test
  void aClosedStreamIsAnErrorAndLosesNoLine() throws Exception {
    file("in", "a\n");
    assertThat(shell("sketchbook dedupe seen <&-").failsWith("standard input: it is closed").out())
        .isEmpty();
    shell("sketchbook dedupe seen in <&- >&-").failsWith("standard output: it is closed");
    assertThat(run("dedupe seen", "a\n").succeeds()).isEqualTo("a\n");
  }

  @ParameterizedTest
  @Tag("stress")
  @ValueSource(
      strings = {
        "add seen <&-",
        "check seen /dev/stdin <&-",
        "restore copy <&-",
        "verify --snapshot /dev/stdin <&-",
        "list >&-",
        "snapshot seen >&-"
      })
  void everyCommandRefusesAClosedStream(String command) throws Exception {
    run("dedupe seen").succeeds();
    shell("sketchbook " + command).failsWith("closed");
  }

  @Test
  @Tag("stress")
  void aLineLongerThanThePipeThatAKillCutsSwallowsNoOther() throws Exception {
    file("long", "x".repeat(200_000) + "\n");
    file("short", "a\n");
    String printed =
        shell(
                """
                { "${jvm[@]}" dedupe seen long & until [[ -e begun ]]; do sleep 0.05; done
                  kill -9 $!; wait; touch killed; sketchbook dedupe seen short long
                } 2>/dev/null | { head -c 1; touch begun; until [[ -e killed ]]; do sleep 0.05; done; cat; }
                """)
            .succeeds();
    assertThat(printed).endsWith("x\na\n" + read("long")).hasLineCount(3);
  }

  @Test
  @Tag("stress")
  void aParentThatReadsOnlyAfterTheExitIsNotWaitedForForEver() throws Exception {
    try (ChildJvm child = startIn("exec \"$@\"", List.of(), "dedupe", "seen", file("in", "a\n"));
        InputStream output = child.process().getInputStream()) {
      assertThat(child.exitStatus()).isZero();
      assertThat(output).hasContent("a");
    }
    assertThat(run("dedupe seen", "a\n").succeeds()).isEmpty();
  }
}
