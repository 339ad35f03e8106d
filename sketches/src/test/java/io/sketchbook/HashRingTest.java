package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.contract.SketchContract;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.KeyViews;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a ring routes. */
public class HashRingTest extends StoreFixture {
  private static final int KEYS = 50_000;

  @Nested
  class Lifecycle extends SketchContract<HashRing> {
    Lifecycle() {
      super(HashRingSpec.of(nodes(2)).withPointsPerNode(8), HashRingSpec.of(nodes(2)));
    }

    @Override
    public void write(HashRing ring, int step) {
      ring.addNode("added " + step);
    }

    @Override
    public Object read(HashRing ring) {
      return routes(ring, 40);
    }

    /** A change is durable when it returns, which leaves nothing to sync. */
    @Override
    public List<ThrowingCallable> callsThatReachTheDisk(HashRing ring) {
      return List.of(() -> ring.addNode("new"));
    }
  }

  static List<String> nodes(int count) {
    return IntStream.range(0, count).mapToObj(i -> "10.0.0." + i + ":6379").toList();
  }

  public static List<String> routes(HashRing ring, int keys) {
    return LongStream.range(0, keys).mapToObj(ring::nodeFor).toList();
  }

  @Tag("slow")
  @Test
  void theSameBytesAreTheSameKeyInEveryFormAndAllocateNothing() {
    HashRing ring = store.hashRing("ring", nodes(20));
    List<Function<KeyViews, String>> lookups =
        List.of(
            key -> ring.nodeFor(key.text),
            key -> ring.nodeFor(key.number),
            key -> ring.nodeFor(key.array),
            key -> ring.nodeFor(key.padded, 3, 8),
            key -> ring.nodeFor(key.heap),
            key -> ring.nodeFor(key.direct),
            key -> ring.nodeFor(key.agrona),
            key -> ring.nodeFor(key.paddedAgrona, 3, 8),
            key -> ring.nodeFor(key.chronicle),
            key -> ring.nodeFor(key.paddedChronicle, 3, 8));
    for (int i = 0; i < 20; i++) {
      KeyViews key = KeyViews.of(i);
      List<String> replicas = ring.nodesForHash(KeyHash.of(key.array), 3);
      assertThat(lookups.stream().map(lookup -> lookup.apply(key))).containsOnly(replicas.get(0));
      assertThat(
              List.of(
                  ring.nodesFor(key.text, 3),
                  ring.nodesFor(key.number, 3),
                  ring.nodesFor(key.array, 3),
                  ring.nodesFor(key.direct, 3),
                  ring.nodesFor(key.agrona, 3),
                  ring.nodesFor(key.chronicle, 3)))
          .allMatch(replicas::equals);
    }
    String[] routed = new String[1];
    for (Function<KeyViews, String> lookup : lookups) {
      assertThat(ThisProcess.steadyAllocation(n -> routed[0] = lookup.apply(KeyViews.of(n))))
          .isZero();
    }
  }

  @Test
  void theOrderOfJoiningDoesNotMatterEvenWhenPointsCollide() {
    List<String> colliding = List.of("node-5011713", "node-24913764");
    assertThat(HashRingSpec.of(colliding).withPointsPerNode(1).shares().values())
        .as("the shares of two nodes whose only points have the same position")
        .anyMatch(share -> share < 1e-15);
    List<String> nodes = new ArrayList<>(colliding);
    nodes.addAll(nodes(3));
    HashRing atOnce = store.openOrCreate("at once", HashRingSpec.of(nodes).withPointsPerNode(1));
    for (int order = 0; order < 10; order++) {
      Collections.shuffle(nodes, new Random(order));
      HashRing ring =
          store.openOrCreate(
              "order " + order, HashRingSpec.of(List.of("gone")).withPointsPerNode(1));
      nodes.forEach(ring::addNode);
      ring.removeNode("gone");
      assertThat(routes(ring, 2000)).isEqualTo(routes(atOnce, 2000));
      assertThat(ring.nodesFor("key", 5)).isEqualTo(atOnce.nodesFor("key", 5));
    }
  }

  @Test
  void removingANodeMovesOnlyItsKeysEachToItsSecondReplica() {
    HashRing ring = store.hashRing("ring", nodes(10));
    HashRingSpec before = ring.spec();
    String gone = ring.nodes().get(3);
    List<List<String>> replicas =
        LongStream.range(0, KEYS).mapToObj(key -> ring.nodesFor(key, 2)).toList();
    assertThat(ring.removeNode(gone)).isTrue();
    assertThat(ring.removeNode(gone)).isFalse();

    assertThat(routes(ring, KEYS))
        .isEqualTo(
            replicas.stream().map(pair -> pair.get(pair.get(0).equals(gone) ? 1 : 0)).toList());
    List<String> heirs =
        replicas.stream()
            .filter(pair -> pair.get(0).equals(gone))
            .map(pair -> pair.get(1))
            .toList();
    assertThat(ring.nodes())
        .allSatisfy(
            node ->
                assertThat(Collections.frequency(heirs, node))
                    .isCloseTo(heirs.size() / 9, withinPercentage(50)));
    assertThat(before.shareMovedBy(ring.spec()))
        .isCloseTo(before.shares().get(gone), within(1e-9))
        .isCloseTo((double) heirs.size() / KEYS, within(0.006));
  }

  @Test
  void keysFollowTheWeightsAndTheStatedShares() {
    Map<String, Double> weights = Map.of("half", 0.5, "one", 1.0, "홍길동", 2.5);
    HashRing ring = store.openOrCreate("ring", HashRingSpec.of(weights));
    List<String> routes = routes(ring, KEYS);
    assertThat(ring.spec().weights()).isEqualTo(weights);
    assertThat(ring.spec().shares())
        .hasSize(3)
        .allSatisfy(
            (node, share) ->
                assertThat(share)
                    .isCloseTo(weights.get(node) / 4, withinPercentage(15))
                    .isCloseTo((double) Collections.frequency(routes, node) / KEYS, within(0.01)));
  }

  @Test
  void replicasAreDistinctAndNoMoreThanTheNodes() {
    HashRing ring = store.openOrCreate("ring", HashRingSpec.of(nodes(5)).withPointsPerNode(2));
    for (long key = 0; key < 500; key++) {
      assertThat(ring.nodesFor(key, 5)).containsExactlyInAnyOrderElementsOf(nodes(5));
    }
    for (int replicas : new int[] {-1, 0, 6}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ring.nodesFor("key", replicas))
          .withMessageContaining("replicas is " + replicas);
    }
  }

  @Test
  void theBusiestOfUpTo100NodesHasAtMost115PercentOfTheMean() {
    for (int count : new int[] {2, 10, 30, 100}) {
      assertThat(imbalance(count, HashRingSpec.DEFAULT_POINTS_PER_NODE, 5))
          .isLessThanOrEqualTo(1.15);
    }
  }

  @Test
  @Tag("stress")
  void theBusiestNodeHasAtMost115PercentOfTheMeanInEachOf100Clusters() {
    for (int count : new int[] {3, 10, 30, 100}) {
      assertThat(imbalance(count, HashRingSpec.DEFAULT_POINTS_PER_NODE, 100))
          .isLessThanOrEqualTo(1.15);
    }
    assertThat(imbalance(100, 150, 100)).isGreaterThan(1.15);
  }

  @Test
  void theKeysOfOneNodeFillAllOfAHyperLogLog() {
    HashRing ring = store.openOrCreate("ring", HashRingSpec.of(nodes(4)).withPointsPerNode(1));
    HyperLogLog shard = store.hyperLogLog("shard");
    String node = ring.nodeFor(0);
    long[] keys =
        LongStream.range(0, 500_000).filter(key -> ring.nodeFor(key).equals(node)).toArray();
    Arrays.stream(keys).forEach(shard::add);
    assertThat(shard.estimate()).isCloseTo(keys.length, withinPercentage(2.5));
  }

  @Test
  void oddNodesAreRefusedAndChangeNothing() {
    HashRing ring = store.hashRing("ring", List.of("only"));
    Map.<String, Runnable>of(
            "nodes is 0", () -> ring.removeNode("only"),
            "is NaN", () -> ring.addNode("new", Double.NaN),
            "is 0.0", () -> ring.addNode("new", 0),
            "sum of the weights", () -> ring.addNode("new", 1e300),
            "name", () -> ring.addNode(""),
            "listed twice", () -> store.hashRing("other", List.of("a", "a")))
        .forEach(
            (cause, call) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(call::run)
                    .withMessageContaining(cause));
    assertThat(store.hashRing("ring", List.of("ignored")).nodes()).containsExactly("only");
    assertThat(store.names()).containsExactly("ring");
  }

  @Test
  void damageToAnyWordOfTheBodyIsRefused() throws IOException {
    store.openOrCreate("ring", HashRingSpec.of(nodes(2)).withPointsPerNode(4));
    reopenStore();
    byte[] whole = Files.readAllBytes(fileOf("ring"));
    for (int offset = Header.LENGTH; offset < whole.length; offset += 7) {
      byte[] damaged = whole.clone();
      damaged[offset] ^= 1;
      Files.write(fileOf("copy " + offset), damaged);
      String name = "copy " + offset;
      assertThatThrownBy(() -> store.open(name, HashRing.class))
          .isInstanceOf(SketchFormatException.class)
          .hasMessageContaining("checksum");
    }
  }

  /** Returns the most that the busiest node of any cluster has, over the mean. */
  private static double imbalance(int count, int points, int clusters) {
    var busiest =
        IntStream.range(0, clusters)
            .mapToObj(cluster -> nodes(count).stream().map(node -> cluster + "/" + node).toList())
            .map(nodes -> HashRingSpec.of(nodes).withPointsPerNode(points).shares())
            .mapToDouble(shares -> count * Collections.max(shares.values()))
            .summaryStatistics();
    System.out.printf(
        "%d clusters of %d nodes with %d points: busiest %.3f on average, %.3f at worst%n",
        clusters, count, points, busiest.getAverage(), busiest.getMax());
    return busiest.getMax();
  }
}
