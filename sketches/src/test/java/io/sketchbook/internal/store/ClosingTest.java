package io.sketchbook.internal.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.KeyBatch;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What closing a handle costs and keeps. A child JVM under a debugger shows each sync. */
@Tag("slow")
class ClosingTest extends StoreFixture {
  private static final String NAME = "filter";
  private static final Step BEGIN = Step.entryTo(Child.class.getName(), "begin");
  private static final Step END = Step.entryTo(Child.class.getName(), "end");

  enum Scene {
    QUERY,
    QUERY_BESIDE_A_WRITER,
    ADD,
    ADD_BESIDE_A_WRITER,
    ALL_IN_A_TEMPORARY_STORE
  }

  @ParameterizedTest
  @CsvSource({
    "QUERY, false",
    "QUERY_BESIDE_A_WRITER, false",
    "ADD, true",
    "ADD_BESIDE_A_WRITER, true",
    "ALL_IN_A_TEMPORARY_STORE, false"
  })
  void onlyAHandleThatAddedToADurableStoreSyncs(Scene scene, boolean syncs) throws Exception {
    store.bloom(NAME, 1000, 0.01).close();
    try (Debugger child = Debugger.start(Child.class, scene, directory)) {
      child.runTo(BEGIN, 1);
      assertThat(child.runTo(Step.SYNC, 1, END)).isEqualTo(syncs);
      child.resume();
      child.child().expect("done");
    }
  }

  @Test
  void aHandleThatAddsNothingChangesNoByte() throws IOException {
    store.bloom(NAME, 1000, 0.01).add("key");
    reopenStore();
    byte[] before = Files.readAllBytes(fileOf(NAME));
    try (BloomFilter filter = store.bloom(NAME, 1000, 0.01)) {
      assertThat(filter.mightContain("key")).isTrue();
      assertThat(filter.health().fullness()).isPositive();
      assertThat(fileOf(NAME)).hasBinaryContent(before);
    }
    store.close();
    assertThat(fileOf(NAME)).hasBinaryContent(before);
  }

  @Test
  void theMarkComesWithTheFirstAddAndGoesWithTheLastWriterWhileReadersStay() throws IOException {
    BloomFilter reader = store.bloom(NAME, 1000, 0.01);
    for (int round = 0; round < 2; round++) {
      BloomFilter first = store.bloom(NAME, 1000, 0.01);
      BloomFilter second = store.bloom(NAME, 1000, 0.01);
      assertThat(isMarked()).isFalse();
      first.add(round);
      second.add(-round);
      first.close();
      assertThat(isMarked()).isTrue();
      second.close();
      assertThat(isMarked()).isFalse();
      assertThat(reader.mightContain(round)).isTrue();
    }
  }

  @Test
  void writersThatComeAndGoLeaveNoMarkAndTheNextAddSetsIt() throws Exception {
    BloomFilter reader = store.bloom(NAME, 100_000, 0.01);
    Threads.run(
        3,
        thread -> {
          for (int i = 0; i < 150; i++) {
            try (BloomFilter filter = store.bloom(NAME, 100_000, 0.01)) {
              filter.add(thread * 1000L + i);
            }
          }
        });
    assertThat(isMarked()).isFalse();
    reader.add(-1);
    assertThat(isMarked()).isTrue();
    assertThat(Keys.found(reader, 2000, 2150)).isEqualTo(150);
  }

  /** A merge that found the lock free would copy half of a batch, which is then added again. */
  @Test
  void aBatchThatBeginsWhileTheLastWriterClosesIsCountedOnceBesideAMerge() throws Exception {
    KeyBatch batch = new KeyBatch(100_000);
    LongStream.range(0, batch.capacity()).forEach(batch::add);
    store.countMin("empty", 0.001, 0.001);
    for (int round = 0; round < 150; round++) {
      String name = "counts " + round;
      CountMin closing = store.countMin(name, 0.001, 0.001);
      CountMin beginning = store.countMin(name, 0.001, 0.001);
      closing.add(-1);
      AtomicInteger ready = new AtomicInteger();
      int delay = round;
      Threads.run(
          2,
          thread -> {
            ready.incrementAndGet();
            while (ready.get() < 2) {
              Thread.onSpinWait();
            }
            if (thread == 0) {
              closing.close();
              store.merge(name, List.of("empty"));
            } else {
              IntStream.range(0, delay).forEach(spin -> Thread.onSpinWait());
              beginning.addAll(batch);
            }
          });
      assertThat(beginning.total()).isEqualTo(batch.size() + 1);
    }
  }

  @Test
  void aWriterThatWasEvictedAndThenOnlyQueriedStillClosesCleanly() throws IOException {
    try (SketchStore small = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      BloomFilter filter = small.bloom(NAME, 1000, 0.01);
      filter.add("key");
      small.hyperLogLog("other").estimate();
      assertThat(filter.mightContain("key")).isTrue();
      assertThat(isMarked()).isTrue();
      filter.close();
      assertThat(isMarked()).isFalse();
    }
  }

  private boolean isMarked() throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(fileOf(NAME)))
            .order(LITTLE_ENDIAN)
            .getLong(Header.WRITER_MARK_OFFSET)
        != CheckedWord.ZERO;
  }

  static final class Child {
    public static void main(String[] args) {
      Scene scene = Scene.valueOf(args[0]);
      SketchStore store = SketchStore.open(Path.of(args[1]));
      if (scene.name().endsWith("WRITER")) {
        store.bloom(NAME, 1000, 0.01).add("earlier");
      }
      begin(scene, store);
      end();
    }

    private static void begin(Scene scene, SketchStore store) {
      if (scene == Scene.ALL_IN_A_TEMPORARY_STORE) {
        useAll();
        return;
      }
      try (BloomFilter filter = store.bloom(NAME, 1000, 0.01)) {
        var unused =
            scene.name().startsWith("ADD") ? filter.add("key") : filter.mightContain("key");
      }
    }

    private static void useAll() {
      try (SketchStore store = SketchStore.temporary()) {
        try (ScalableBloomFilter filter = store.scalableBloom("x".repeat(500), 10, 0.01)) {
          Keys.add(filter, 0, 20_000);
          store.copy("copy", filter);
          filter.setMaxSize(1 << 30);
        }
        store.replace("x".repeat(500), "copy");
        store.countMin("counts", 0.1, 0.1).add(1);
        store.merge("merged", List.of("counts"));
        store.merge("merged", List.of("counts"));
        store.hashRing("ring", List.of("a")).addNode("b");
        store.sync();
        store.delete("counts");
      }
    }

    private static void end() {
      System.out.println("done");
    }
  }
}
