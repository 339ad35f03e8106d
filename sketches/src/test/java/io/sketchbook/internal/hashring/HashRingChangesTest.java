package io.sketchbook.internal.hashring;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HashRingTest;
import io.sketchbook.SketchStore;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rings that change while they are used. */
@Tag("slow")
class HashRingChangesTest extends StoreFixture {
  private static final HashRingSpec OLD =
      HashRingSpec.of(List.of("a", "b", "c")).withPointsPerNode(32);
  private static final HashRingSpec NEW = OLD.withNodes(Map.of("c", 1, "d", 2, "e", 1));

  @Test
  void eachLookupSeesTheOldRingOrTheNewWhileAProcessChangesItAndIsKilled() throws Exception {
    HashRing ring = store.openOrCreate("ring", OLD);
    HashRing before = store.openOrCreate("old", OLD);
    HashRing after = store.openOrCreate("new", NEW);
    AtomicInteger changesSeen = new AtomicInteger();
    try (ChildJvm flipper = ChildJvm.start(ChildJvm.mapping(1), Flipper.class, directory);
        SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      List<HashRing> handles = List.of(ring, ring, readOnly.open("ring", HashRing.class));
      flipper.expect("changed");
      Threads.run(
          handles.size(),
          thread -> {
            boolean wasOld = true;
            for (long key = 0; changesSeen.get() < 60; key++) {
              List<String> nodes = handles.get(thread).nodesFor(key, 3);
              boolean isOld = nodes.contains("a");
              assertThat(nodes).isEqualTo((isOld ? before : after).nodesFor(key, 3));
              assertThat(flipper.process().isAlive()).isTrue();
              changesSeen.addAndGet(isOld == wasOld ? 0 : 1);
              wasOld = isOld;
            }
          });
      flipper.kill();
      assertThat(ring.spec().weights()).isIn(OLD.weights(), NEW.weights());
      assertThat(ring.addNode("later")).isTrue();
      assertThat(handles.get(2).nodes()).contains("later");
    }
  }

  @Test
  void processesThatChangeItAtOnceLoseNoNodeAndRouteAlike() throws Exception {
    HashRing ring = store.openOrCreate("ring", OLD);
    try (ChildJvms children = new ChildJvms()) {
      List<ChildJvm> joiners = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        joiners.add(children.start(Joiner.class, directory, i));
      }
      ChildJvm.go(joiners);
      int sharedAdded = 0;
      for (ChildJvm joiner : joiners) {
        sharedAdded += Integer.parseInt(joiner.readLine());
      }
      assertThat(sharedAdded).as("adds of the same 10 nodes that said true").isEqualTo(10);
      assertThat(ring.nodes()).hasSize(3 + 10 + 3 * 10);
      for (ChildJvm joiner : joiners) {
        joiner.send("route");
        assertThat(joiner.finish()).isEqualTo(HashRingTest.routes(ring, 1000));
      }
    }
    assertThat(filesIn(directory)).containsExactly(fileOf("ring"));
  }

  @Test
  void threadsThatChangeItAtOnceLoseNoChange() throws Exception {
    HashRing ring = store.openOrCreate("ring", OLD);
    Threads.run(
        4,
        thread -> {
          for (int i = 0; i < 10; i++) {
            ring.change(spec -> spec.withNode("a", spec.weights().get("a") + 1));
          }
        });
    assertThat(ring.spec().weights()).containsEntry("a", 41.0);
  }

  /** Changes between the two rings without end. */
  static final class Flipper {
    private Flipper() {}

    public static void main(String[] args) {
      HashRing ring = SketchStore.open(Path.of(args[0])).open("ring", HashRing.class);
      while (!System.out.checkError()) {
        ring.change(spec -> spec.weights().containsKey("a") ? NEW : OLD);
        System.out.println("changed");
      }
    }
  }

  /** Adds nodes of its own and nodes that all add, and later prints its routes. */
  static final class Joiner {
    private Joiner() {}

    public static void main(String[] args) throws IOException {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        HashRing ring = store.open("ring", HashRing.class);
        ChildJvm.awaitGo();
        int sharedAdded = 0;
        for (int i = 0; i < 10; i++) {
          ring.addNode(args[1] + "/" + i);
          sharedAdded += ring.addNode("shared/" + i) ? 1 : 0;
        }
        System.out.println(sharedAdded);
        ChildJvm.receive();
        HashRingTest.routes(ring, 1000).forEach(System.out::println);
      }
    }
  }
}
