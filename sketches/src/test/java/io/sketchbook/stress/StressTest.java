package io.sketchbook.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The runs of docs/stress.md. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "reads the workers' locks from /proc")
@Tag("slow")
class StressTest {
  @TempDir Path directory;

  @Test
  void shortRun() throws Exception {
    Harness.run(plan(8, 1_000_000), directory, new Launcher(directory));
  }

  @Test
  @Tag("stress")
  void longRun() throws Exception {
    Launcher launcher = new Launcher(directory);
    launcher.archiveClasses();
    Tally tally = Harness.run(plan(1000, 1_000_000_000), directory, launcher);

    for (Phase phase : Phase.values()) {
      assertThat(tally.kills(phase)).as("kills in %s", phase).isPositive();
      assertThat(tally.pauses(phase)).as("pauses in %s", phase).isPositive();
    }
  }

  private static Harness.Plan plan(long kills, long operations) {
    String kinds = System.getProperty("stress.kinds");
    return new Harness.Plan(
        Long.getLong("stress.seed", 1),
        kinds == null
            ? List.of(Kind.values())
            : Arrays.stream(kinds.split(",")).map(Kind::valueOf).toList(),
        Long.getLong("stress.kills", kills),
        Long.getLong("stress.operations", operations));
  }
}
