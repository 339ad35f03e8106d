package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SlidingCommandsTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource({"hll, estimatedKeys, 2", "count-min --width 64, total, 3", "top-k -k 2, total, 3"})
  void aWindowGivesTheSlidingKindWhichCanBeReportedCopiedButNotMerged(
      String kind, String field, int amount) {
    String label = "sliding-" + kind.split(" ", -1)[0];
    assertThat(run("plan " + kind + " --window 1h --json").succeeds())
        .contains(label, "\"window\":\"PT1H\",\"slices\":10");
    run("create " + kind + " s --window 1h --slices 4 --seed 7").succeeds();
    run("add s", "a\nb\na\n").succeeds();
    Path snapshot = directory.resolve("s.snap");
    run("snapshot s " + snapshot).succeeds();
    run("restore copy " + snapshot).succeeds();

    assertThat(run("info copy --json").succeeds())
        .contains(label, "\"slices\":4", "\"seed\":7", "\"" + field + "\":" + amount + ",");
    assertThat(run("watch --count 1").succeeds()).contains(label, "WINDOW", "1h");
    assertThat(run("verify s").succeeds()).contains(label, "ok");
    run("merge both s copy").failsWith(label + " cannot be merged");
    run("info both").failsWith("both");
  }

  @Test
  void anExistingSketchNeedsTheSameWindowAndAtLeastTheSlices() {
    run("create hll s --window 1h --slices 20").succeeds();
    run("create hll s --window 60m").succeeds();
    run("create hll s --window 1h --slices 30").failsWith("slices");
    run("create hll s --window 2h").failsWith("window");
    run("create hll s").failsWith("sliding-hll");
  }

  @Test
  void lastLeavesOutWhatCameBeforeIt() throws InterruptedException {
    String window = " --window 100s --slices 1000";
    run("create hll users --precision 8" + window).succeeds();
    run("create top-k pages -k 2 --width 64 --max-key-length 8" + window).succeeds();
    run("add users", "a\nb\n").succeeds();
    run("add pages", "a\nb\na\n").succeeds();
    Thread.sleep(300); // Longer than the short span and one slice.

    assertThat(run("count users --last 100ms").succeeds()).isEqualTo("0\n");
    assertThat(run("count users --last 90s").succeeds()).isEqualTo("2\n");
    assertThat(run("count users --bounds").succeeds()).matches("2\t\\d\t\\d\n");
    assertThat(run("freq pages --last 100ms", "a\n").succeeds()).isEqualTo("0\ta\n");
    assertThat(run("freq pages", "a\n").succeeds()).isEqualTo("2\ta\n");
    assertThat(run("top pages --last 100ms").succeeds()).isEmpty();
    assertThat(run("top pages --last 100s").succeeds()).isEqualTo("2\ta\n1\tb\n");
    assertThat(run("top pages -n 1").succeeds()).isEqualTo("2\ta\n");
  }

  @Test
  void freqSumsSketchesOnlyOverOneSpan() {
    run("create count-min hour --width 64 --window 1h").succeeds();
    run("create top-k day -k 2 --window 24h").succeeds();
    run("create count-min ever --width 64").succeeds();
    run("add hour --weighted", "5\ta\n").succeeds();
    run("add day", "a\n").succeeds();

    assertThat(run("freq hour --with day --last 5m", "a\n").succeeds()).isEqualTo("6\ta\n");
    run("freq hour --with day").failsWith("the last 1h", "the last 24h", "--last");
    run("freq day --with hour --last 2h").failsWith("at most 1h, the window of 'hour'");
    run("freq ever --with hour").failsWith("'ever' counts all time", "one at a time");
    run("freq hour --with ever --last 5m").failsWith("'ever' is of kind count-min");
  }

  @Test
  void whatCannotBeAnsweredIsRefusedWithItsCause() {
    run("create hll h1 h2 --precision 4 --window 1h").succeeds();
    run("create top-k t1 t2 -k 1 --window 1h").succeeds();
    run("create keyed-hll groups").succeeds();

    run("count h1 --last 61m").failsWith("--last is 1h1m", "at most 1h");
    run("top t1 --last 0s").failsWith("--last is 0s", "above 0");
    run("count h1 h2").failsWith("one sliding-hll alone");
    run("top t1 t2").failsWith("one sliding-top-k alone");
    for (String command : new String[] {"count", "freq", "top"}) {
      run(command + " groups --last 5m").failsWith("keyed-hll", "created with --window");
    }
    run("plan hll --slices 5").failsWith("--slices needs a window");
    run("plan count-min --window 1h --conservative").failsWith("conservative");
    run("plan keyed-hll --window 1h").failsWith("keyed-hll has no --window");
    run("plan sliding-top-k").failsWith("give the kind top-k", "--window");
  }

  @Test
  @Timeout(20)
  void aLineFromASlowPipeIsCountedWhenItComesAndNotWhenThePipeEnds() throws Exception {
    run("create count-min s --width 16 --window 100s --slices 1000").succeeds();
    PipedOutputStream pipe = new PipedOutputStream();
    PipedInputStream in = new PipedInputStream(pipe);
    CompletableFuture<Result> adding =
        CompletableFuture.supplyAsync(() -> run("add s", in, new ByteArrayOutputStream()));
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      SlidingCountMin counts = store.open("s", SlidingCountMin.class);
      try (pipe) {
        for (int sent = 1; sent <= 2; sent++) {
          pipe.write("a\n".getBytes(UTF_8));
          pipe.flush();
          while (counts.estimate("a") < sent) {
            Thread.sleep(1);
          }
        }
        Thread.sleep(300);
      }
      adding.get().succeeds();
      assertThat(counts.estimate("a", Duration.ofMillis(100))).isZero();
      assertThat(counts.estimate("a")).isEqualTo(2);
    }
  }
}
