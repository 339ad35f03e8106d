package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.RotationWord;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Merges and copies whose source is in another store. */
@Tag("slow")
class BetweenStoresTest extends StoreFixture {
  static List<SketchSpec<?>> specs() {
    return List.of(
        BloomSpec.of(100, 0.01),
        ScalableBloomSpec.of(100, 0.01),
        CountingBloomSpec.of(100, 0.01),
        ExpiringBloomSpec.of(100, 0.01, Duration.ofDays(1)),
        HyperLogLogSpec.of(8),
        CountMinSpec.ofSize(64, 2),
        CountMinSpec.ofSize(64, 2).conservative(),
        TopKSpec.of(2),
        HashRingSpec.of(List.of("a")));
  }

  @ParameterizedTest
  @MethodSource("specs")
  void aSpecSaysWhetherItsSketchesMerge(SketchSpec<?> spec) {
    store.openOrCreate("source", spec);
    store.openOrCreate("target", spec);
    Throwable refusal = catchThrowable(() -> store.merge("target", List.of("source")));
    assertThat(spec.isMergeable()).isEqualTo(refusal == null);
  }

  @Test
  void aMergeCreatesItsTargetAndThenAddsToIt() {
    store.countMin("hits", 0.01, 0.01).add("key", 3);
    try (SketchStore from = SketchStore.openReadOnly(directory);
        SketchStore to = SketchStore.open(scratch.resolve("other"))) {
      assertThat(from.isReadOnly()).isTrue();
      assertThat(to.isReadOnly()).isFalse();
      to.merge("hits", from, List.of("hits"));
      to.merge("hits", from, List.of("hits"));
      assertThat(to.open("hits", CountMin.class).estimate("key")).isEqualTo(6);
      assertThat(from.open("hits", CountMin.class).estimate("key")).isEqualTo(3);
    }
  }

  @Test
  void aCopyHoldsEarlierKeysOnlyAndReplacesItsOwnKind() {
    ScalableBloomFilter source = store.scalableBloom("seen", 10, 1e-9);
    for (long key = 0; key < 100; key++) {
      source.add(key);
    }
    try (SketchStore to = SketchStore.open(scratch.resolve("other"))) {
      ScalableBloomFilter copy = to.scalableBloom("copy", 1, 0.5);
      to.copy("copy", source);
      source.add(100);
      for (long key = 0; key <= 100; key++) {
        assertThat(copy.mightContain(key)).isEqualTo(key < 100);
      }
      assertThat(copy.keyForms()).containsExactly(KeyForm.LONG);
      to.hyperLogLog("users");
      assertThatThrownBy(() -> to.copy("users", source)).hasMessageContaining("cannot replace");
    }
  }

  @Test
  void aCopiedExpiringFilterIsReadyToRotate() throws IOException {
    store.copy("copy", store.expiringBloom("recent", 100, 0.01, Duration.ofHours(1)));
    long rotation = editHeader("copy", Header.ROTATION_OFFSET, word -> word);
    assertThat(RotationWord.isSpareDirty(rotation)).isFalse();
  }

  @Test
  void aSketchWhoseFileIsGoneCannotBeCopied() throws IOException {
    BloomFilter source = store.bloom("seen", 100, 0.01);
    Files.move(fileOf("seen"), scratch.resolve("aside"));
    assertThatThrownBy(() -> store.copy("copy", source)).isInstanceOf(NoSuchSketchException.class);
    Files.move(scratch.resolve("aside"), fileOf("seen"));
    assertThat(store.names()).containsExactly("seen");
  }
}
