package io.sketchbook.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.ProcessTestBase;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real runs of {@code add} on a keyed-hll must leave the answers of one undisturbed run. */
@Tag("slow")
class GroupAddProcessTest extends ProcessTestBase {
  private final Random random = new Random(1);
  private final List<String> parts = IntStream.range(0, 20).mapToObj(i -> visits()).toList();
  private final String all = String.join("\n", parts);

  @BeforeEach
  void fillTheReference() {
    run("create keyed-hll s reference").succeeds();
    run("add reference", all).succeeds();
  }

  @Test
  void twoRunsAddAtOnce() throws Exception {
    List<ChildJvm> children = List.of(startAdding("one"), startAdding("two"));
    for (int i = 0; i < parts.size(); i++) {
      children.get(i % 2).send(parts.get(i));
    }
    for (ChildJvm child : children) {
      child.process().getOutputStream().close();
      endsQuietly(child);
    }
    assertAnswersAsTheReference();
  }

  @Test
  void aKilledRunIsMadeGoodByRunningItAgain() throws Exception {
    ChildJvm child = startAdding("one");
    // The send returns while the last batches are still being added.
    child.send(String.join("\n", parts.subList(0, parts.size() / 2)));
    child.kill();
    assertThat(child.exitStatus()).isEqualTo(128 + 9);
    run("verify s").succeeds();
    assertThat(answers("s")).isNotEqualTo(answers("reference"));
    run("add s", all).succeeds();
    assertAnswersAsTheReference();
  }

  @Test
  void aRunThatCannotGrowTheFileBlamesTheSketchAndIsMadeGoodLater() throws Exception {
    file("visits", "page\tuser\n" + all);
    Result cut =
        shell(
            "ulimit -f 1024; sketchbook add s --csv-column user --by page --delimiter tab visits");
    assertThat(cut.failsWith("File too large").err()).doesNotContain("cannot read");
    run("add s", all).succeeds();
    assertAnswersAsTheReference();
  }

  /** Returns a run that has the sketch open, which it shows by adding a group of its own. */
  private ChildJvm startAdding(String group) throws IOException, InterruptedException {
    run("add reference", group + "\tkey").succeeds();
    ChildJvm child = start("add", "s");
    child.send(group + "\tkey");
    while (run("freq s", group).succeeds().startsWith("0")) {
      Thread.sleep(20);
    }
    return child;
  }

  private void assertAnswersAsTheReference() {
    assertThat(answers("s")).hasSizeGreaterThan(100_000).isEqualTo(answers("reference"));
  }

  private String answers(String name) {
    return run("top -n 1000000 " + name).succeeds() + run("count " + name).succeeds();
  }

  /** Returns visits whose pages range from one visitor to thousands. */
  private String visits() {
    return IntStream.range(0, 5000)
        .mapToObj(
            i -> "/page/" + (int) Math.pow(1e5, random.nextDouble()) + "\t" + random.nextInt())
        .collect(joining("\n"));
  }
}
