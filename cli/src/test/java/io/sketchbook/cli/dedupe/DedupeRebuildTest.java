package io.sketchbook.cli.dedupe;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.testkit.SmallDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code dedupe} on a set that moves into larger files, or finds no room to. */
@Tag("slow")
class DedupeRebuildTest extends CliTestBase {
  /** Enough for two rebuilds of a new set. */
  private static final int LINES = 100_000;

  private static final String DISTINCT = urls(0, LINES);

  /** Repeats come so soon that the look-up, which runs ahead of the adds, takes them for new. */
  private static final String INPUT =
      IntStream.range(0, LINES / 1000)
          .mapToObj(i -> urls(1000 * Math.max(0, i - 2), 1000 * (i + 1)))
          .collect(joining());

  @ParameterizedTest
  @ValueSource(strings = {"dedupe seen", "dedupe seen --window 1d"})
  void eachLineComesOnceAndTheExitLeavesOneFile(String dedupe) throws IOException {
    assertSameText(run(dedupe, INPUT).succeeds(), DISTINCT);
    assertThat(sketchFiles(store())).containsExactly("seen.sketch");
    assertThat(run(dedupe + " --dry-run", urls(0, LINES + 1)).succeeds())
        .isEqualTo(urls(LINES, LINES + 1));
  }

  @Test
  void owedLinesOutlastRebuildsOfTheirSetBeforeAndAfterItGoesLive() throws IOException {
    failToPrint("live", "a\n");
    failToPrint("staged", "b\n");
    run("add staged", urls(0, LINES / 2)).succeeds();
    try (SketchStore store = SketchStore.open(store())) {
      store.replace("live", "staged");
    }
    run("add live", "a\n" + DISTINCT).succeeds();
    run("dedupe unrelated").succeeds();
    for (String command : new String[] {"dedupe live --dry-run", "dedupe live"}) {
      assertThat(run(command, "a\nb\n" + DISTINCT).succeeds()).isEqualTo("a\nb\n");
    }
    assertThat(journalFiles()).containsExactly("lock");
  }

  @Test
  void aReaderThatLeavesAfterARebuildCostsNoLine() throws Exception {
    file("in", INPUT);
    shell("sketchbook dedupe seen in | head -c 2000000 >loaded").failsWith("will come again");
    assertThat(sketchFiles(store())).containsExactly("seen.sketch");
    int loaded = (int) read("loaded").chars().filter(c -> c == '\n').count();
    assertSameText(run("dedupe seen", INPUT).succeeds(), urls(loaded, LINES));
  }

  @Test
  void atTheMaximumSizeTheRunStopsAndTheNextPrintsExactlyTheRest() {
    run("create fingerprint-set seen --max-size 1100kB").succeeds();
    String input = INPUT + urls(LINES, LINES + 10_000);
    String printed = run("dedupe seen", input).failsWith("sketchbook set --max-size").out();
    assertSameText(run("check seen", urls(0, LINES + 10_000)).succeeds(), printed);
    assertThat(run("dedupe seen", printed).succeeds()).isEmpty();
    run("set seen --max-size none").succeeds();
    assertSameText(printed + run("dedupe seen", input).succeeds(), urls(0, LINES + 10_000));
  }

  /** The room is too little for the journal, or else for a larger set. */
  @ParameterizedTest
  @ValueSource(ints = {10_000, 200_000})
  void onAFullDiskTheRunStopsAndTheNextPrintsExactlyTheRest(int room) throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(directory)) {
      Path store = disk.root().resolve("store");
      String dedupe = "dedupe seen --store " + store;
      run("create fingerprint-set seen --store " + store).succeeds();
      Path spare = Files.write(disk.root().resolve("spare"), new byte[room]);
      Path ballast = disk.fill();
      Files.delete(spare);
      String printed = run(dedupe, INPUT).failsWith(store.toString()).out();
      assertThat(sketchFiles(store)).containsExactly("seen.sketch");
      Files.delete(ballast);
      assertThat(run(dedupe, printed).succeeds().lines().count()).as("doubled lines").isZero();
      assertSameText(printed + run(dedupe, INPUT).succeeds(), DISTINCT);
    }
  }

  /** Fails without printing megabytes. */
  private static void assertSameText(String actual, String expected) {
    assertThat(actual.lines().count()).as("lines").isEqualTo(expected.lines().count());
    assertThat(actual.equals(expected)).as("the same lines in the same order").isTrue();
  }
}
