package io.sketchbook.cli.dedupe;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.cli.support.KillPoints;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stops a run before each single step of the journal's protocol, and has others go on. The run
 * collects a dead journal, takes over an owed line, adds a new one, prints both, and leaves another
 * owed.
 */
@Tag("slow")
class DedupeStepsTest extends CliTestBase {
  private static final Step ANY = Step.FILE_CHANGE.or(Step.ATOMIC_UPDATE);

  /** A copy of the store, made while the run is halted, is what a kill at that step would leave. */
  @Test
  void noLineIsLostInTheStateAfterAnyStep() throws Exception {
    Path scene = setScene("scalable-bloom");
    int steps = countSteps(scene);
    try (Debugger run = begin(scene)) {
      for (int step = 1; step <= steps; step++) {
        run.runTo(ANY, 1);
        assertOthersPrintTheRest(copy(store(), "step-" + step), step);
      }
    }
  }

  @ParameterizedTest
  @Tag("stress")
  @ValueSource(strings = {"bloom", "scalable-bloom", "expiring-bloom --window 1d"})
  void noLineIsLostToAKillAfterAnyStep(String kind) throws Exception {
    Path scene = setScene(kind);
    for (int step = 1, steps = countSteps(scene); step <= steps; step++) {
      try (Debugger run = begin(scene)) {
        run.runTo(ANY, step);
      }
      assertOthersPrintTheRest(store(), step);
    }
  }

  private Path setScene(String kind) throws Exception {
    run("create " + kind + " seen --capacity 1k --fpp 1e-9").succeeds();
    run("dedupe seen", "old\n").succeeds();
    failToPrint("seen", "owed\nstanding\n");
    file("in", "old\nowed\nnew\n");
    return copy(store(), "scene");
  }

  private int countSteps(Path scene) throws Exception {
    try (Debugger run = begin(scene)) {
      int steps = run.countUntil(ANY, KillPoints.CLOSING_STORE);
      assertThat(read("out")).isEqualTo("owed\nnew\n");
      assertThat(steps).isGreaterThan(20);
      return steps;
    }
  }

  private Debugger begin(Path scene) throws Exception {
    Commands.run(List.of("rm", "-r", store().toString()));
    copy(scene, "store");
    Debugger run = Debugger.start(this::start);
    run.runTo(KillPoints.OPENING_JOURNAL, 1);
    return run;
  }

  private ChildJvm start(List<String> flags) throws IOException {
    return startIn("exec \"$@\" >out", flags, "dedupe", "seen", "in");
  }

  private void assertOthersPrintTheRest(Path store, int step) throws IOException {
    String dedupe = "dedupe seen --store " + store;
    // A run that never meets the lines collects the journal first.
    run(dedupe, "unrelated\n").succeeds();
    String printed = read("out") + run(dedupe, read("in") + "standing\n").succeeds();
    assertThat(printed.lines()).as("after step %d", step).containsOnly("owed", "new", "standing");
    assertThat(store.resolve(".journals").toFile().list()).containsExactly("lock");
  }

  private Path copy(Path source, String name) throws IOException {
    Path target = directory.resolve(name);
    Commands.run(List.of("cp", "-r", source.toString(), target.toString()));
    return target;
  }
}
