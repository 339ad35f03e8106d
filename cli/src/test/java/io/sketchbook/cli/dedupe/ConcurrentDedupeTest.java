package io.sketchbook.cli.dedupe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.support.ProcessTestBase;
import io.sketchbook.testkit.ChildJvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real {@code dedupe} runs that share a sketch, and die beside each other. */
@Tag("slow")
class ConcurrentDedupeTest extends ProcessTestBase {
  private static final int LINES = 100_000;

  @ParameterizedTest
  @ValueSource(strings = {"--capacity=1k", "--fpp=1e-9"})
  void twoConcurrentRunsPrintEachLineOnceBetweenThem(String option) throws Exception {
    Path input = file("input", urls(0, LINES));
    // Each answers a line first, so that both are running when the file's turn comes.
    List<ChildJvm> both =
        List.of(
            start("dedupe", "seen", option, "-", input),
            start("dedupe", "seen", option, "-", input));
    for (ChildJvm child : both) {
      echo(child, "from " + child.process().pid());
    }
    List<CompletableFuture<List<String>>> outputs = new ArrayList<>();
    for (ChildJvm child : both) {
      child.process().getOutputStream().close();
      outputs.add(
          CompletableFuture.supplyAsync(() -> rest(child), task -> new Thread(task).start()));
    }
    assertThat(outputs.stream().flatMap(output -> output.join().stream()).sorted().toList())
        .isEqualTo(urls(0, LINES).lines().sorted().toList());
    for (ChildJvm child : both) {
      endsQuietly(child);
    }
    assertThat(sketchFiles(store())).containsExactly("seen.sketch");
    assertThat(run("dedupe seen " + input).succeeds()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fingerprint-set", "scalable-bloom --fpp 1e-9"})
  void afterKillTheNextRunPrintsWhatWasClaimedButNotWhileItsOwnerLives(String kind)
      throws Exception {
    run("create " + kind + " seen").succeeds();
    Path input = file("input", urls(0, LINES));
    // A batch is larger than a pipe, so the child is now stuck in printing its first.
    ChildJvm victim = start("dedupe", "seen", input);
    victim.expect(urls(0, 1).strip());
    assertThat(run("dedupe seen " + input).succeeds()).isEqualTo(urls(RecordBatch.CAPACITY, LINES));
    victim.kill();

    // Neither a run that never meets the lines, nor one that meets them late, is in the way.
    ChildJvm bystander = start("dedupe", "seen");
    echo(bystander, "hello");
    assertThat(run("dedupe seen " + input).succeeds()).isEqualTo(urls(0, RecordBatch.CAPACITY));
    bystander.send(urls(0, 1).strip());
    echo(bystander, "goodbye");
  }

  @Test
  void aRunPrintsTheLinesOwedByOneThatDiesBesideIt() throws Exception {
    ChildJvm survivor = start("dedupe", "seen");
    echo(survivor, "hello");
    ChildJvm victim = start("dedupe", "seen", file("input", urls(0, RecordBatch.CAPACITY)));
    victim.expect(urls(0, 1).strip());
    victim.kill();
    Thread.sleep(OwedLines.LOOK_INTERVAL.toMillis());
    survivor.send(urls(4000, 4001) + "goodbye");
    survivor.expect(urls(4000, 4001).strip());
  }

  @Test
  void aRunWhoseStagedSketchGoesLiveLeavesItsOwedLinesThere() throws Exception {
    run("dedupe live").succeeds();
    ChildJvm child = start("dedupe", "staged");
    echo(child, "a");
    run("replace live staged").succeeds();
    echo(child, "b");
    child.process().getInputStream().close();
    child.send("c");
    assertThat(child.exitStatus()).isEqualTo(2);
    assertThat(run("dedupe live", "a\nb\nc\n").succeeds()).isEqualTo("c\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  private static List<String> rest(ChildJvm child) {
    return child.process().inputReader(UTF_8).lines().toList();
  }
}
