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

  @Test
  void noLineIsLostInTheStateOfASetAfterAnyStep() throws Exception {
    checkTheStateAfterEachStep(setScene("fingerprint-set"));
  }

  @Test
  @Tag("stress")
  void noLineIsLostInTheStateOfABloomFilterAfterAnyStep() throws Exception {
    checkTheStateAfterEachStep(setScene("scalable-bloom --fpp 1e-9"));
  }

  @ParameterizedTest
  @Tag("stress")
  @ValueSource(
      strings = {
        "fingerprint-set",
        "fingerprint-set --window 1d",
        "bloom --fpp 1e-9",
        "scalable-bloom --fpp 1e-9",
        "expiring-bloom --fpp 1e-9 --window 1d"
      })
  void noLineIsLostToAKillAfterAnyStep(String kind) throws Exception {
    Path scene = setScene(kind);
    for (int step = 1, steps = countSteps(scene); step <= steps; step++) {
      try (Debugger run = begin(scene)) {
        run.runTo(ANY, step);
      }
      assertOthersPrintTheRest(store(), step);
    }
  }

  /** The run's first add starts the rebuild, on another thread, and its exit waits for the end. */
  @Test
  @Tag("stress")
  void noLineIsLostInTheStateAfterAnyChangeOfAFileBesideARebuild() throws Exception {
    setScene("fingerprint-set --max-size 600kB");
    run("add seen", urls(0, 47_000)).succeeds();
    run("set seen --max-size none").succeeds();
    int stepsWithTwoFiles = 0;
    try (Debugger run = begin(copy(store(), "crowded"))) {
      for (int step = 1; run.runTo(Step.FILE_CHANGE, 1, KillPoints.EXITING); step++) {
        Path state = copy(store(), "step-" + step);
        stepsWithTwoFiles += sketchFiles(state).size() > 1 ? 1 : 0;
        assertOthersPrintTheRest(state, step);
        assertThat(run("dedupe seen --store " + state, urls(0, 47_000)).succeeds()).isEmpty();
      }
    }
    assertThat(stepsWithTwoFiles).isGreaterThan(3);
    assertThat(sketchFiles(store())).containsExactly("seen.sketch");
  }

  /** A copy of the store, made while the run is halted, is what a kill at that step would leave. */
  private void checkTheStateAfterEachStep(Path scene) throws Exception {
    int steps = countSteps(scene);
    try (Debugger run = begin(scene)) {
      for (int step = 1; step <= steps; step++) {
        run.runTo(ANY, 1);
        assertOthersPrintTheRest(copy(store(), "step-" + step), step);
      }
    }
  }

  private Path setScene(String kind) throws Exception {
    run("create " + kind + " seen --capacity 1k").succeeds();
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
