package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints the size and the measured rate of a filter at its capacity. */
@Tag("stress")
class BloomAccuracyTest extends StoreFixture {
  @ParameterizedTest
  @ValueSource(doubles = {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6})
  void aFullFilterKeepsItsRateInATenthMoreThanTheClassicalSize(double fpp) {
    int keys = 1_000_000;
    BloomFilter filter = store.bloom("filter", keys, fpp);
    Keys.add(filter, 0, keys);
    long queries = Math.round(Math.min(10_000 / fpp, 3e8));
    long errors = Keys.falsePositives(filter, queries);
    double bits = 8.0 * filter.sizeInBytes() / keys;
    double classical = -Math.log(fpp) / Math.pow(Math.log(2), 2);
    System.out.printf(
        "fpp %.0e: measured %.2e (%d of %d), %.2f bits a key, classical %.2f%n",
        fpp, (double) errors / queries, errors, queries, bits, classical);
    assertThat(errors).isLessThanOrEqualTo(Keys.atMostByChance(queries * fpp));
    assertThat(bits).isLessThan(1.1 * classical);
  }
}
