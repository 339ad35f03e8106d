package io.sketchbook.internal.frequency;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.TopK;
import io.sketchbook.support.Feeder;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Zipf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The top 100 of the Zipf keys that four processes add, with default sizing. */
@Tag("slow")
class TopKRecallTest extends StoreFixture {
  private static final int K = 100;

  enum Order {
    RANDOM(stream -> stream),
    HEAVY_KEYS_LAST(
        stream ->
            IntStream.concat(
                    Arrays.stream(stream).filter(key -> key >= 2 * K),
                    Arrays.stream(stream).filter(key -> key < 2 * K))
                .toArray()),
    SORTED_HEAVIEST_FIRST(stream -> Arrays.stream(stream).sorted().toArray()),
    SORTED_LIGHTEST_FIRST(
        stream -> Arrays.stream(stream).map(key -> -key).sorted().map(key -> -key).toArray());

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final UnaryOperator<int[]> arrange;

    Order(UnaryOperator<int[]> arrange) {
      this.arrange = arrange;
    }
  }

  @Test
  void atLeast99OfTheTop100AreFoundWhenTheyComeLateOrSorted() throws Exception {
    check(
        /* length= */ 1_000_000, /* seed= */ 0, Order.HEAVY_KEYS_LAST, Order.SORTED_HEAVIEST_FIRST);
  }

  @Tag("stress")
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void atLeast99OfTheTop100AreFoundInEveryOrder(long seed) throws Exception {
    check(/* length= */ 10_000_000, seed, Order.values());
  }

  private void check(int length, long seed, Order... orders) throws Exception {
    int[] stream = Zipf.stream(length, seed);
    int[] counts = Zipf.counts(stream);
    int least = Arrays.stream(counts).sorted().toArray()[Zipf.KEYS - K];
    for (Order order : orders) {
      TopK sketch = store.topK(order.name(), K);
      Feeder.race(directory, order.name(), order.arrange.apply(stream));
      List<TopK.Entry> top = sketch.top();
      int found = 0;
      double worst = 0;
      for (TopK.Entry entry : top) {
        int count = counts[(int) ByteBuffer.wrap(entry.key()).order(LITTLE_ENDIAN).getLong()];
        assertThat(entry.count()).isGreaterThanOrEqualTo(count);
        found += count >= least ? 1 : 0;
        worst = Math.max(worst, 100.0 * (entry.count() - count) / count);
      }
      System.out.printf(
          "seed %d, %s: %d of %d, counts at most %.2f%% too high, %d bytes%n",
          seed, order, found, K, worst, sketch.sizeInBytes());
      assertThat(top).hasSize(K).doesNotHaveDuplicates();
      assertThat(found).as("found, %s", order).isGreaterThanOrEqualTo(99);
      assertThat(sketch.total()).isEqualTo(stream.length);
    }
  }
}
