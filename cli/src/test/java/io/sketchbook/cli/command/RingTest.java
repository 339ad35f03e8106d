package io.sketchbook.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sketchbook.HashRing;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RingTest extends CliTestBase {
  @Test
  void routeGivesTheNodesThatJavaGives() {
    run("create ring r --nodes a,b,c=2").succeeds();
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      HashRing ring = store.open("r", HashRing.class);
      assertThat(ring.spec().weights()).isEqualTo(Map.of("a", 1.0, "b", 1.0, "c", 2.0));
      String keys = IntStream.range(0, 50).mapToObj(i -> i + "\n").collect(joining());
      assertThat(run("route r", keys).succeeds())
          .isEqualTo(
              keys.lines().map(key -> ring.nodeFor(key) + "\t" + key + "\n").collect(joining()));
      assertThat(run("route r --keys long --replicas 2", keys).succeeds())
          .isEqualTo(
              keys.lines()
                  .map(
                      key ->
                          String.join("\t", ring.nodesFor(Long.parseLong(key), 2))
                              + "\t"
                              + key
                              + "\n")
                  .collect(joining()));
    }
    run("route r --replicas 4").failsWith("3 nodes");
  }

  @Test
  void aRingTakesLargeWeightsIfItHasFewPointsPerNode() {
    run("create ring r --nodes a=10000,b=10000 --points-per-node 2").succeeds();
    assertThat(run("route r", "key\n").succeeds()).matches("[ab]\tkey\n");
  }

  @Test
  void aDryRunTellsWhatTheChangeThenMoves() {
    run("create ring r --nodes a,b,c,d").succeeds();
    List<String> before = run("route r", urls(0, 20_000)).succeeds().lines().toList();
    String plan = run("ring r --add e --dry-run --json").succeeds();
    assertThat(run("ring r").succeeds()).hasLineCount(5);
    assertThat(run("ring r --add e --json").succeeds())
        .isEqualTo(plan)
        .contains("\"keysMovedByModulo\":0.8,");

    List<String> after = run("route r", urls(0, 20_000)).succeeds().lines().toList();
    long moved =
        IntStream.range(0, 20_000).filter(i -> !before.get(i).equals(after.get(i))).count();
    double told = Double.parseDouble(plan.split("[:,]", 3)[1]);
    assertThat(moved / 20_000.0).isCloseTo(told, within(4 * Math.sqrt(0.2 * 0.8 / 20_000)));
  }

  @Test
  void aChangeOfNodesIsMadeWholeOrNotAtAll() {
    run("create ring r --nodes a=3,b,x\\,y").succeeds();
    run("ring r --add c --remove d").failsWith("no node 'd'");
    run("ring r --add b --remove b").failsWith("both added and removed");
    run("ring r --add c=heavy").failsWith("'c=heavy'");
    run("ring r --add c=0").failsWith("above 0");
    run("ring r --remove a,b,x\\,y").failsWith("number of nodes");
    run("create ring r --nodes a,b").failsWith("other nodes");
    run("ring r --add a,b=0.5,k=v=1 --remove x\\,y").succeeds();
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      assertThat(store.open("r", HashRing.class).spec().weights())
          .isEqualTo(Map.of("a", 3.0, "b", 0.5, "k=v", 1.0));
    }
  }
}
