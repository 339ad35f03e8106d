package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomMergeTest extends StoreFixture {
  private static final BloomSpec SPEC = BloomSpec.of(20_000, 0.01);

  @ParameterizedTest
  @CsvSource({"0, 6000", "3000, 9000", "6000, 12000"})
  void aUnionEqualsDirectInsertionHoweverOftenItIsMerged(long from, long distinct)
      throws IOException {
    BloomFilter target = filled("target", 0, 6000);
    BloomFilter source = filled("source", from, from + 6000);
    target.merge(source);
    target.merge(source);
    target.merge(target);
    filled("direct", 0, distinct);
    assertThat(Snapshots.of(store, "target")).isEqualTo(Snapshots.of(store, "direct"));
    assertThat(target.approximateCount()).isCloseTo(distinct, withinPercentage(2));
    assertThat(source.approximateCount()).isCloseTo(6000, withinPercentage(2));
  }

  @Test
  void aMergeLosesNoConcurrentAdd() throws Exception {
    BloomFilter source = filled("source", 10_000, 20_000);
    for (int round = 0; round < 20; round++) {
      BloomFilter target = store.openOrCreate("target " + round, SPEC);
      Threads.run(
          2,
          thread -> {
            if (thread == 0) {
              target.merge(source);
            } else {
              Keys.add(target, 0, 10_000);
            }
          });
      assertThat(Keys.found(target, 0, 20_000)).isEqualTo(20_000);
    }
  }

  @Test
  void aReadOnlyFilterCanBeTheSourceButNotTheTarget() {
    store.openOrCreate("source", SPEC).add("text");
    BloomFilter target = filled("target", 0, 1);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      BloomFilter source = readOnly.open("source", BloomFilter.class);
      target.merge(source);
      assertThatThrownBy(() -> source.merge(target))
          .isInstanceOf(UnsupportedOperationException.class);
    }
    assertThat(target.mightContain("text")).isTrue();
    assertThat(target.keyForms()).containsExactlyInAnyOrder(KeyForm.BYTES, KeyForm.LONG);
  }

  @ParameterizedTest
  @CsvSource({
    "30000, 0.01, 0, capacity is 30000 in the source and 20000 in the target",
    "20000, 0.02, 0, fpp is 0.02 in the source and 0.01 in the target",
    "20000, 0.01, 7, seed is 7 in the source and 0 in the target"
  })
  void aMismatchNamesThePropertyAndBothValues(long capacity, double fpp, long seed, String cause) {
    BloomFilter target = store.openOrCreate("target", SPEC);
    BloomFilter source = store.openOrCreate("source", BloomSpec.of(capacity, fpp).withSeed(seed));
    source.add(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.merge(source))
        .withMessageContainingAll("'source'", "'target'", cause);
    assertThat(target.load().fill()).isZero();
  }

  @Test
  void anOverfullUnionIsRefusedAndRecordsNothing() throws IOException {
    BloomFilter target = filled("target", 0, 25_000);
    target.merge(filled("equal", 0, 25_000));
    BloomFilter disjoint = filled("disjoint", 25_000, 50_000);
    disjoint.add("another form of key");
    byte[] before = Files.readAllBytes(fileOf("target"));
    assertThatThrownBy(() -> target.merge(disjoint)).isInstanceOf(SketchFullException.class);
    assertThat(fileOf("target")).hasBinaryContent(before);
  }

  private BloomFilter filled(String name, long from, long to) {
    BloomFilter filter = store.openOrCreate(name, SPEC);
    Keys.add(filter, from, to);
    return filter;
  }
}
