package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Puppet;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a program pays for using the library for a long time: nothing that stays. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class HostSoakTest extends StoreFixture {
  static List<List<String>> mappings() {
    return ChildJvm.mappings();
  }

  @ParameterizedTest
  @MethodSource("mappings")
  void thirtyCyclesUnderReadersLeaveNothingAndCollectNothing(List<String> mapping)
      throws Exception {
    soak(mapping, 30);
  }

  @ParameterizedTest
  @MethodSource("mappings")
  @Tag("stress")
  void tenThousandCyclesUnderReadersLeaveNothingAndCollectNothing(List<String> mapping)
      throws Exception {
    soak(mapping, 10_000);
  }

  @Test
  void theSpaceOfADeletedSketchComesBackThoughAnIdleProcessHasAHandle() throws Exception {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = SketchStore.open(disk.root())) {
      long free = disk.root().toFile().getUsableSpace();
      small.bloom("filter", 4_000_000, 0.01);
      try (ChildJvm idler =
          ChildJvm.start(ChildJvm.mapping(1), Puppet.class, disk.root(), "filter")) {
        assertThat(Puppet.ask(idler, "add 0 1")).isEqualTo("1");

        small.delete("filter");

        Threads.await("the space is back", () -> disk.root().toFile().getUsableSpace() == free);
        assertThat(Puppet.ask(idler, "add 1 2")).contains("deleted");
      }
    }
  }

  @Test
  void aReplacementNeedsRoomForNoMoreThanTwoFiles() throws IOException {
    BloomSpec spec = BloomSpec.ofSize(3 << 20, 1_000_000);
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = SketchStore.open(disk.root())) {
      BloomFilter live = small.openOrCreate("live", spec);
      for (int round = 0; round < 20; round++) {
        small.openOrCreate("staged", spec).add(round);
        small.replace("live", "staged");
        assertThat(live.mightContain(round)).isTrue();
      }
    }
  }

  @Test
  void openingAStoreChangesNothingInTheHost() throws Exception {
    Path home = Files.createDirectories(scratch.resolve("parent/home"));
    Path temporary = Files.createDirectory(scratch.resolve("tmp"));
    Files.writeString(home.resolve("system.properties"), "from.home=1");
    Files.writeString(home.resolveSibling("system.properties"), "from.parent=1");
    try (ChildJvm guest =
        ChildJvm.startUnder(
            List.of(
                "env", "-C", home.toString(), "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=" + temporary),
            Guest.class,
            directory)) {
      assertThat(guest.finish()).containsExactly("properties are unchanged");
      assertThat(guest.errors().lines()).allMatch(line -> line.startsWith("Picked up"));
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aRuntimeWithoutTheManagementModuleUnmapsToo() throws Exception {
    List<String> flags = new ArrayList<>(ChildJvm.BUFFERS);
    flags.add("--limit-modules=java.base,jdk.unsupported");
    try (ChildJvm child = ChildJvm.start(flags, TrimmedHost.class, directory)) {
      assertThat(child.finish()).containsExactly("unmapped");
    }
  }

  private void soak(List<String> mapping, int cycles) throws Exception {
    List<String> flags = new ArrayList<>(mapping);
    flags.addAll(List.of("-Xms10g", "-Xmn9g", "-XX:MetaspaceSize=256m"));
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        ChildJvm host = ChildJvm.start(flags, Host.class, disk.root(), cycles)) {
      String before = host.readLine();

      assertThat(before).contains("collections=0", "mappings=0");
      assertThat(host.finish()).containsExactly(before);
    }
  }

  /** All that a JVM holds which the library could leak. */
  record Holdings(long collections, long mappings, long descriptors, int threads, long freeBytes) {
    static Holdings in(Path root) throws IOException {
      return new Holdings(
          ManagementFactory.getGarbageCollectorMXBeans().stream()
              .mapToLong(GarbageCollectorMXBean::getCollectionCount)
              .sum(),
          ThisProcess.mappingsIn(root),
          ThisProcess.descriptorsIn(root),
          ManagementFactory.getThreadMXBean().getThreadCount(),
          root.toFile().getUsableSpace());
    }
  }

  /** Creates, replaces, deletes and evicts under two readers, and prints what it holds. */
  static final class Host {
    private static final int MAPPED = 4;
    private static final int KEPT = 3 * MAPPED;

    public static void main(String[] args) throws Exception {
      Path root = Path.of(args[0]);
      Holdings before = Holdings.in(root);
      System.out.println(before);
      try (SketchStore store = SketchStore.builder(root).maxMappedSketches(MAPPED).open();
          SketchStore reading = SketchStore.openReadOnly(root)) {
        store.scalableBloom("live", 100, 0.01).add(-1);
        AtomicBoolean done = new AtomicBoolean();
        Threads.run(
            3,
            thread -> {
              if (thread == 0) {
                churn(store, root, Integer.parseInt(args[1]));
                done.set(true);
              }
              MembershipFilter live =
                  (thread == 1 ? store : reading).open("live", MembershipFilter.class);
              for (long query = 1; !done.get(); query++) {
                assertFound(live.mightContain(-1));
                if (query % 10_000 == 0) {
                  LockSupport.parkNanos(1);
                }
              }
            });
        store.names().forEach(store::delete);
        // Before the stores close, which would hide a leak.
        Threads.await("all is unmapped", () -> ThisProcess.mappingsIn(root) == 0);
      }
      try {
        Threads.await("all is given back", () -> Holdings.in(root).equals(before));
      } finally {
        System.out.println(Holdings.in(root));
      }
    }

    private static void churn(SketchStore store, Path root, int cycles) throws IOException {
      List<HyperLogLog> kept = new ArrayList<>();
      for (int cycle = 0; cycle < cycles; cycle++) {
        Keys.add(store.scalableBloom("staged", 100, 0.01), -1, 3000);
        store.replace("live", "staged");
        kept.add(store.hyperLogLog("page/" + cycle, 8));
        kept.forEach(page -> page.add(1));
        assertThat(store.estimateUnion(kept.get(0).name(), "page/" + cycle)).isOne();
        if (kept.size() > KEPT) {
          store.delete(kept.remove(0).name());
        }
        if (cycle % 50 == 0) {
          assertThat(ThisProcess.mappingsIn(root)).isLessThan(10 * MAPPED);
        }
      }
    }

    private static void assertFound(boolean found) {
      if (!found) {
        throw new AssertionError("a reader missed a key that every generation holds");
      }
    }
  }

  static final class Guest {
    public static void main(String[] args) {
      Thread.currentThread().setContextClassLoader(null);
      Object before = System.getProperties().clone();
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        store.bloom("filter", 1000, 0.01).add("key");
      }
      System.out.println(
          before.equals(System.getProperties())
              ? "properties are unchanged"
              : System.getProperties());
    }
  }

  /** Deletes a sketch that a living thread has used much. */
  static final class TrimmedHost {
    public static void main(String[] args) throws IOException {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        HyperLogLog busy = store.hyperLogLog("busy");
        LongStream.range(0, 10_000).forEach(busy::add);
        CompletableFuture.runAsync(() -> store.delete("busy")).join();
        boolean mapped = Files.readString(Path.of("/proc/self/maps")).contains("busy.sketch");
        System.out.println(mapped ? "mapped" : "unmapped");
      }
    }
  }
}
