package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.format.KeyHash;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyBatchTest extends StoreFixture {
  @Test
  void aFullBatchRefusesMoreUntilItIsCleared() {
    KeyBatch batch = Keys.batch(store.bloom("filter", 100, 0.01), 0, 2);
    assertThatIllegalStateException()
        .isThrownBy(() -> batch.add(2))
        .withMessageContaining("full at 2");
    assertThat(batch.hash(1)).isEqualTo(KeyHash.of(1));
    batch.clear();
    assertThat(batch.isEmpty()).isTrue();
    assertThatThrownBy(() -> batch.hash(0)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void oneBatchServesSketchesOfAnySeed() {
    BloomFilter first = store.bloom("first", 100, 1e-6);
    BloomFilter second = store.openOrCreate("second", BloomSpec.of(500, 1e-9).withSeed(9));
    KeyBatch batch = Keys.batch(first, 0, 50);
    assertThat(List.of(first.addAll(batch), second.addAll(batch))).containsOnly(50);
    assertThat(LongStream.range(0, 100).filter(second::mightContain).count()).isEqualTo(50);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -1, Integer.MAX_VALUE})
  void anImpossibleCapacityIsRefused(int capacity) {
    BloomFilter filter = store.bloom("filter", 100, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.newBatch(capacity))
        .withMessageContaining("is " + capacity);
  }
}
