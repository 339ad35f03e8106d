package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.offheap.LockFile;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Creation and deletion, against other processes that run or die. */
@Tag("slow")
class StoreRacesTest extends StoreFixture {
  private static final BloomSpec SMALL = BloomSpec.of(1000, 1e-9);
  private static final BloomSpec LARGE = BloomSpec.ofSize(64 << 20, 50_000_000);
  private static final int CREATORS = 8;
  private static final int NAMES = 10;

  @Test
  void aShorthandThatRacesWithADeleteCreatesTheSketchAgain() throws Exception {
    AtomicBoolean deleting = new AtomicBoolean(true);
    try (SketchStore quick = SketchStore.temporary()) {
      Threads.run(
          2,
          thread -> {
            if (thread == 0) {
              IntStream.range(0, 1000).forEach(i -> quick.delete("distinct"));
              deleting.set(false);
            }
            while (deleting.get()) {
              assertThat(quick.hyperLogLog("distinct").name()).isEqualTo("distinct");
            }
          });
    }
  }

  @Test
  void eightProcessesThatCreateOneNameShareOneSketch() throws Exception {
    Path fresh = scratch.resolve("not/yet/there");
    try (ChildJvms creators = new ChildJvms()) {
      for (int i = 0; i < CREATORS; i++) {
        creators.start(Creator.class, fresh, i);
      }
      assertThat(creators.race())
          .as("names whose common key was won")
          .hasSize(NAMES)
          .doesNotHaveDuplicates();
    }
    assertThat(filesIn(fresh)).hasSize(NAMES);
    try (SketchStore shared = SketchStore.openReadOnly(fresh)) {
      assertThat(shared.names())
          .hasSize(NAMES)
          .allMatch(
              name -> Keys.found(shared.open(name, BloomFilter.class), 0, CREATORS) == CREATORS);
    }
  }

  /** The creator cannot publish while this test holds the lock on names. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.5, 1})
  void aKilledCreatorLeavesNoHalfFileAndNoLitter(double progress) throws Exception {
    LockFile locks = LockFile.open(directory.resolve(".lock"));
    LockFile.Lock names = locks.acquire(StoreDirectory.NAMES_LOCK, false);
    try (ChildJvm creator = ChildJvm.start(ChildJvm.mapping(0), LargeCreator.class, directory)) {
      Threads.await(
          "the draft has grown",
          () ->
              filesIn(directory).stream()
                  .anyMatch(draft -> draft.toFile().length() >= progress * LARGE.sizeInBytes()));
      creator.kill();
    } finally {
      names.release();
      locks.close();
    }
    assertThat(store.find("large", Sketch.class)).isEmpty();
    reopenStore();
    assertThat(filesIn(directory)).isEmpty();
    assertThat(store.openOrCreate("large", SMALL).add(1)).isTrue();
  }

  @Test
  void aProcessThatAddsIsToldOfDeletionAndNeverWritesToTheSuccessor() throws Exception {
    store.openOrCreate("filter", SMALL);
    try (ChildJvm adder = ChildJvm.start(ChildJvm.mapping(1), EndlessAdder.class, directory)) {
      adder.expect("adding");
      store.delete("filter");
      BloomFilter successor = store.bloom("filter", 5000, 0.01);
      assertThat(adder.finish()).singleElement().asString().contains("'filter'", "was deleted");
      assertThat(successor.load().fill()).isZero();
    }
  }

  @Test
  void creatorsAndDeletersOfOneNameMeetOnlyTheDocumentedException() throws Exception {
    String name = "long enough for a directory of its own ".repeat(8);
    Threads.run(
        4,
        thread -> {
          try (SketchStore own = SketchStore.open(directory)) {
            for (int i = 0; i < 100; i++) {
              try (BloomFilter filter = own.openOrCreate(name, SMALL)) {
                filter.add(i);
                assertThat(filter.mightContain(i)).isTrue();
              } catch (NoSuchSketchException e) {
                assertThat(e).hasMessageContaining("was deleted");
              }
              assertThat(own.names()).isSubsetOf(name);
              own.delete(name);
            }
          }
        });
    assertThat(filesIn(directory)).isEmpty();
  }

  static final class Creator {
    public static void main(String[] args) throws IOException {
      ChildJvm.awaitGo();
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        for (int i = 0; i < NAMES; i++) {
          BloomFilter filter = store.openOrCreate("name " + i, SMALL);
          filter.add(Long.parseLong(args[1]));
          if (filter.add("common")) {
            System.out.println(filter.name());
          }
        }
      }
    }
  }

  static final class LargeCreator {
    public static void main(String[] args) {
      SketchStore.open(Path.of(args[0])).openOrCreate("large", LARGE);
    }
  }

  static final class EndlessAdder {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        BloomFilter filter = store.open("filter", BloomFilter.class);
        System.out.println("adding");
        for (long key = 0; ; key++) {
          filter.add(key % 1000);
        }
      } catch (NoSuchSketchException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
