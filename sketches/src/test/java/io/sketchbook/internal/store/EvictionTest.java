package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.HyperLogLog;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.fileformat.ReferenceReader;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** More handles than a store may keep mapped. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class EvictionTest extends StoreFixture {
  @Test
  void handlesToTenTimesTheCapAllWorkWithinIt() throws IOException {
    keepHandles(directory, 100, 10);
  }

  @Test
  @Tag("stress")
  void handlesToMoreSketchesThanLinuxAllowsMappingsAllWork() throws IOException {
    try (Mount memory = Mount.at(scratch.resolve("memory"), "mount", "-t", "tmpfs", "tmpfs")) {
      keepHandles(memory.root(), 100_000, 16_384);
    }
  }

  @Test
  @Tag("stress")
  void storesThatAreNeverClosedCannotUseUpTheMappingsOfTheJvm() throws IOException {
    long limit = Long.parseLong(Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).get(0));
    assumeTrue(limit < 100_000, "the kernel's limit is out of a test's reach");
    store.hyperLogLog("page").add(1);
    List<SketchStore> stores = new ArrayList<>();
    List<HyperLogLog> handles = new ArrayList<>();
    for (int i = 0; i < limit + 1000; i++) {
      stores.add(SketchStore.openReadOnly(directory));
      handles.add(stores.get(i).open("page", HyperLogLog.class));
    }

    assertThat(handles).allMatch(handle -> handle.estimate() == 1);
    stores.forEach(SketchStore::close);
  }

  @Test
  void theStagesOfScalableFiltersCountTowardsTheCap() throws IOException {
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(20).open()) {
      List<ScalableBloomFilter> filters =
          IntStream.range(0, 20).mapToObj(i -> small.scalableBloom("f" + i, 2, 1e-9)).toList();
      for (ScalableBloomFilter filter : filters) {
        Keys.add(filter, 0, 8000);
        assertThat(filter.stages()).isGreaterThan(2);
        assertThat(ThisProcess.mappingsIn(directory)).isLessThanOrEqualTo(20);
      }

      assertThat(filters).allMatch(filter -> Keys.found(filter, 0, 8000) == 8000);
    }
  }

  @Test
  void theTopOfMoreSketchesThanTheCapStaysWithinIt() throws Exception {
    TopKSpec spec = TopKSpec.of(2).withCounters(100, 2).withMaxKeyLength(8);
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(4).open()) {
      List<TopK> sketches =
          IntStream.range(0, 60).mapToObj(i -> small.openOrCreate("t" + i, spec)).toList();
      sketches.forEach(sketch -> sketch.add("key"));
      AtomicBoolean done = new AtomicBoolean();

      Threads.run(
          2,
          thread -> {
            for (int round = 0; thread == 0 && round < 20; round++) {
              assertThat(TopK.topOf(sketches)).extracting(TopK.Entry::count).containsExactly(60L);
            }
            done.compareAndSet(false, thread == 0);
            while (!done.get()) {
              assertThat(ThisProcess.mappingsIn(directory)).isLessThan(30);
            }
          });
    }
  }

  @Test
  void threadsThatEvictEachOtherInMidUpdateCountExactlyAndWinOnce() throws Exception {
    int keys = 400;
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      CountMin counts = small.countMin("counts", 0.01, 0.001);
      BloomFilter seen = small.bloom("seen", keys, 1e-9);
      AtomicLong won = new AtomicLong();

      Threads.run(
          4,
          thread -> {
            for (long key = 0; key < keys; key++) {
              counts.add("key");
              won.addAndGet(seen.add(key) ? 1 : 0);
            }
          });

      assertThat(counts.estimate("key")).isEqualTo(4L * keys);
      assertThat(won).hasValue(keys);
    }
  }

  @Test
  void aHandleInConstantUseIsNotEvicted() throws IOException {
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(4).open()) {
      HyperLogLog hot = small.hyperLogLog("hot");
      small.hyperLogLog("cold");
      for (int page = 0; page < 40; page++) {
        hot.add(page);
        small.hyperLogLog("page/" + page);
        assertThat(ThisProcess.mappingsIn(fileOf("hot"))).isOne();
      }

      assertThat(ThisProcess.mappingsIn(fileOf("cold"))).isZero();
    }
  }

  @Test
  void aDamagedSketchThatWasEvictedFailsTheCloseAndKeepsNothingOpen() throws IOException {
    SketchStore small = SketchStore.builder(directory).maxMappedSketches(1).open();
    small.hyperLogLog("damaged").add(1);
    small.hyperLogLog("other");
    editHeader("damaged", 0, magic -> 0);

    assertThatThrownBy(small::close).isInstanceOf(SketchFormatException.class);
    store.close();
    assertThat(ThisProcess.descriptorsIn(directory)).isZero();
  }

  @Test
  void theLeaseOfAnEvictedAndDeletedSketchDoesNotKeepTheMarkOfTheNextOnItsInode()
      throws IOException {
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      small.hyperLogLog("deleted").add(1);
      small.hyperLogLog("other");
      Path inode = Files.createLink(scratch.resolve("inode"), fileOf("deleted"));
      store.delete("deleted");
      store.hyperLogLog("model").close();
      Files.move(Files.write(inode, Files.readAllBytes(fileOf("model"))), fileOf("next"));

      store.hyperLogLog("next").close();

      assertThat(editHeader("next", Header.WRITER_MARK_OFFSET, mark -> mark))
          .isEqualTo(CheckedWord.ZERO);
    }
  }

  /** Such a writer keeps no lock, so that another takes itself for the last. */
  @Test
  void aWriterOfThousandsOfSketchesMarksOneAgainThatAnotherHasClosed() throws IOException {
    try (Mount memory = Mount.at(scratch.resolve("memory"), "mount", "-t", "tmpfs", "tmpfs");
        SketchStore many = SketchStore.open(memory.root());
        SketchStore other = SketchStore.open(memory.root())) {
      IntStream.range(0, 1100).forEach(page -> many.hyperLogLog("page/" + page, 3));
      HyperLogLog last = many.hyperLogLog("last");
      Path file = memory.root().resolve("last.sketch");
      other.hyperLogLog("last").close();
      assertThat(markOf(file)).isEqualTo(CheckedWord.ZERO);

      last.add(1);

      assertThat(markOf(file)).isNotEqualTo(CheckedWord.ZERO);
    }
  }

  private static long markOf(Path file) throws IOException {
    return new ReferenceReader(Files.readAllBytes(file)).word(Header.WRITER_MARK_OFFSET);
  }

  private static void keepHandles(Path root, int sketches, int cap) throws IOException {
    try (SketchStore store = SketchStore.builder(root).maxMappedSketches(cap).open()) {
      List<HyperLogLog> handles = new ArrayList<>();
      for (int i = 0; i < sketches; i++) {
        handles.add(store.hyperLogLog("page/" + i, 10));
        handles.get(i).add("first");
      }
      handles.forEach(handle -> handle.add("second"));

      assertThat(handles).allMatch(handle -> handle.estimate() == 2);
      assertThat(ThisProcess.mappingsIn(root)).isLessThanOrEqualTo(cap);
    }
  }
}
