package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.FrequencySpec;
import io.sketchbook.KeyForm;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.TopKSpec;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges of counts through the store, which must count each source once or not at all. */
@Tag("slow")
class StoreMergeTest extends StoreFixture {
  private static final CountMinSpec SPEC = CountMinSpec.ofSize(1000, 4);
  private static final List<String> SOURCE = List.of("source");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKilledMergeLeavesItsTargetAsItWasOrWhollyMerged(boolean topK) throws Exception {
    FrequencySpec<?> spec =
        topK ? TopKSpec.of(10).withCounters(100_000, 4) : CountMinSpec.ofSize(100_000, 4);
    FrequencySketch source = store.openOrCreate("source", spec);
    LongStream.range(0, 200_000).forEach(source::add);
    for (int round = 0; round < 2; round++) {
      try (ChildJvm merger = ChildJvm.start(ChildJvm.mapping(round), Merger.class, directory)) {
        merger.expect("merged");
        Thread.sleep(3 + 12 * round);
        merger.kill();
      }
      try (FrequencySketch target = store.openOrCreate("target", spec)) {
        long merges = target.total() / source.total();
        assertThat(merges).isGreaterThan(round);
        assertThat(target.total()).isEqualTo(merges * source.total());
        assertThat(
                LongStream.range(0, 200_000)
                    .filter(key -> target.estimate(key) != merges * source.estimate(key))
                    .count())
            .isZero();
      }
    }
    reopenStore();
    store.merge("target", SOURCE);
    assertThat(filesIn(directory)).containsExactlyInAnyOrder(fileOf("source"), fileOf("target"));
  }

  @Test
  void writersThatComeAndGoAndRivalMergesLoseNothing() throws Exception {
    store.openOrCreate("source", SPEC).add("merged");
    Threads.run(
        4,
        thread -> {
          try (SketchStore own = SketchStore.open(directory)) {
            for (int i = 0; i < 40; i++) {
              if (thread < 2) {
                own.merge("target", SOURCE);
              } else {
                try (CountMin target = own.openOrCreate("target", SPEC)) {
                  target.add("added");
                }
              }
            }
          }
        });
    CountMin target = store.openOrCreate("target", SPEC);
    assertThat(target.estimate("merged")).isEqualTo(80);
    assertThat(target.estimate("added")).isEqualTo(80);
  }

  @Test
  void openHandlesSeeTheMerge() {
    store.openOrCreate("source", SPEC).add("key", 3);
    store.merge("target", SOURCE);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      CountMin reader = readOnly.open("target", CountMin.class);
      store.merge("target", SOURCE);
      assertThat(reader.estimate("key")).isEqualTo(6);
      CountMin writer = store.openOrCreate("target", SPEC);
      store.merge("target", SOURCE);
      assertThat(writer.add("key")).isEqualTo(reader.estimate("key")).isEqualTo(10);
      assertThat(reader.keyForms()).containsExactly(KeyForm.BYTES);
      assertThat(reader.mayHaveLostAdds()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"narrow", "filter", "absent", "target"})
  void oneSourceThatDoesNotFitChangesNothing(String misfit) throws IOException {
    store.openOrCreate("source", SPEC).add("key");
    store.openOrCreate("narrow", CountMinSpec.ofSize(10, 4));
    store.bloom("filter", 100, 0.01);
    List<String> sources = List.of("source", misfit);
    assertThatThrownBy(() -> store.merge("target", sources)).hasMessageContaining(misfit);
    assertThat(filesIn(directory)).hasSize(3);

    CountMin target = store.openOrCreate("target", SPEC);
    assertThatThrownBy(() -> store.merge("target", sources)).hasMessageContaining(misfit);
    assertThat(target.total()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filtersThatFitAloneButNotTogetherChangeNothing(boolean counting) {
    FilterSpec<?> spec = counting ? CountingBloomSpec.of(10_000, 0.01) : BloomSpec.of(10_000, 0.01);
    Keys.add(store.openOrCreate("a", spec), 0, 13_000);
    Keys.add(store.openOrCreate("b", spec), 13_000, 26_000);
    List<String> both = List.of("a", "b");
    assertThatThrownBy(() -> store.merge("target", both))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContaining(fileOf("target").toString());
    assertThat(store.names()).isEqualTo(both);

    MembershipFilter target = store.openOrCreate("target", spec);
    assertThatThrownBy(() -> store.merge("target", both)).isInstanceOf(SketchFullException.class);
    assertThat(target.approximateCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewFilterGetsTheCellsThatOneInUseWould(boolean counting) throws IOException {
    FilterSpec<?> spec = counting ? CountingBloomSpec.of(10_000, 0.01) : BloomSpec.of(10_000, 0.01);
    Keys.add(store.openOrCreate("a", spec), 0, 6000);
    Keys.add(store.openOrCreate("b", spec), 4000, 10_000);
    store.openOrCreate("in use", spec);
    store.merge("in use", List.of("a", "b"));
    store.merge("new", List.of("a", "b"));
    assertThat(Snapshots.of(store, "new")).isEqualTo(Snapshots.of(store, "in use"));
    MembershipFilter merged = store.openOrCreate("new", spec);
    assertThat(LongStream.range(0, 10_000).allMatch(merged::mightContain)).isTrue();
  }

  @Test
  void ringsAndAnEmptyListAreRefused() {
    store.hashRing("source", List.of("a"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.merge("target", SOURCE))
        .withMessageContaining("cannot be merged");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.merge("target", List.of()))
        .withMessageContaining("needs a source");
    assertThat(store.names()).isEqualTo(SOURCE);
  }

  /** Merges without end. */
  static final class Merger {
    private Merger() {}

    public static void main(String[] args) {
      SketchStore store = SketchStore.open(Path.of(args[0]));
      while (!System.out.checkError()) {
        store.merge("target", SOURCE);
        System.out.println("merged");
      }
    }
  }
}
