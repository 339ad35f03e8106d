package io.sketchbook.internal.fuse;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.format.KeyHash;
import io.sketchbook.support.Keys;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class FuseAccuracyTest {
  private static final Map<String, LongUnaryOperator> HASHES =
      Map.of(
          "numbers", KeyHash::of,
          "multiples of 2^32", key -> KeyHash.of(key << 32),
          "unhashed numbers", key -> key,
          "unhashed multiples of 2^32", key -> key << 32);

  @Test
  void everyRateIsMet() {
    for (int digits = 1; digits <= 9; digits++) {
      assertRate(Double.parseDouble("1e-" + digits), 3000, 1, 200_000);
    }
  }

  @Test
  void tinyFiltersMeetTheirRateOnAverage() {
    for (int keys : new int[] {1, 2, 3, 10, 50}) {
      assertRate(0.01, keys, 200, 200);
    }
  }

  @Test
  @Tag("stress")
  void theLowestRatesAreMetOverBillionsOfQueries() {
    assertRate(1e-6, 1_000_000, 1, 200_000_000);
    assertRate(1e-9, 10_000, 1, 2_000_000_000);
  }

  /** Asks each filter for the keys that follow its own. */
  private static void assertRate(double fpp, int keys, int filters, long queries) {
    HASHES.forEach(
        (name, hash) -> {
          long missed = 0;
          long wrong = 0;
          double mean = 0;
          for (long from = 0; from < filters * (keys + queries); from += keys + queries) {
            ImmutableFilter.Builder builder = ImmutableFilter.builder(fpp);
            for (long key = from; key < from + keys; key++) {
              builder.addHash(hash.applyAsLong(key));
            }
            ImmutableFilter filter = ImmutableFilter.wrap(builder.build());
            assertThat(filter.expectedFpp()).isBetween(fpp / 2, fpp);
            missed += keys - found(filter, hash, from, keys);
            wrong += found(filter, hash, from + keys, queries);
            mean += filter.expectedFpp() * queries;
          }
          assertThat(missed).isZero();
          assertThat(wrong)
              .as("false positives among %s, for %d keys at %s", name, keys, fpp)
              .isLessThanOrEqualTo(Keys.atMostByChance(mean));
        });
  }

  private static long found(ImmutableFilter filter, LongUnaryOperator hash, long from, long count) {
    long found = 0;
    for (long key = from; key < from + count; key++) {
      found += filter.mightContainHash(hash.applyAsLong(key)) ? 1 : 0;
    }
    return found;
  }
}
