package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.MembershipFilter;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.Keys;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Bloom filters add: they are sized for a capacity and a rate, and keep that rate. */
public abstract class BloomContract extends MembershipContract {
  public BloomContract(FilterFactory specs) {
    super(specs);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(doubles = {0.5, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6})
  void theMeasuredErrorIsAtMostTheRequestedOne(double fpp) {
    int keys = scaled(200_000);
    MembershipFilter filter = filter(keys, fpp);
    assertThat(keys - Keys.add(filter, 0, keys))
        .as("keys denied their true")
        .isLessThanOrEqualTo(Keys.atMostByChance(keys * fpp));
    assertThat(Keys.found(filter, 0, keys)).isEqualTo(keys);
    long queries = (long) Math.min(2000 / fpp, scaled(20_000_000));
    assertThat(Keys.falsePositives(filter, queries))
        .isLessThanOrEqualTo(Keys.atMostByChance(queries * fpp));
  }

  /** A rate of 1e-7 is too low to count, so the filter's cells must show it too. */
  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"1, 1e-3", "2, 1e-3", "10, 1e-3", "100, 1e-3", "1, 1e-7", "10, 1e-7", "100, 1e-7"})
  void tinyFiltersKeepTheirRate(int keys, double fpp) {
    int trials = scaled(10);
    int queries = 100_000;
    long errors = 0;
    for (int trial = 0; trial < trials; trial++) {
      MembershipFilter filter = store.openOrCreate("trial " + trial, specs.of(keys, fpp));
      assertThat(Keys.add(filter, trial * 1000L, trial * 1000L + keys)).isEqualTo(keys);
      assertThat(filter.expectedFpp()).isLessThanOrEqualTo(fpp);
      errors += Keys.falsePositives(filter, queries);
    }
    assertThat(errors).isLessThanOrEqualTo(Keys.atMostByChance(fpp * trials * queries));
  }

  @Test
  void theStatisticsFollowTheDistinctKeys() {
    MembershipFilter filter = filter(100_000, 0.01);
    assertThat(filter.approximateCount()).isZero();
    assertThat(filter.expectedFpp()).isZero();
    Keys.add(filter, 0, 50_000);
    assertThat(filter.approximateCount()).isCloseTo(50_000, withinPercentage(1));
    Keys.add(filter, 0, 100_000);
    assertThat(filter.approximateCount()).isCloseTo(100_000, withinPercentage(1));
    assertThat(filter.expectedFpp())
        .isCloseTo(Keys.falsePositives(filter, 4_000_000) / 4e6, withinPercentage(10));
  }

  @ParameterizedTest
  @CsvSource({
    "10, 0, fpp is 0.0",
    "10, 1, fpp is 1.0",
    "10, 2, fpp is 2.0",
    "10, -1, fpp is -1.0",
    "10, NaN, fpp is NaN",
    "0, 0.01, is 0",
    "-1, 0.01, is -1",
    "9223372036854775807, 0.01, is 9223372036854775807"
  })
  void oddParametersAreRefusedWithTheValueAndTheRange(long capacity, double fpp, String value)
      throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter(capacity, fpp))
        .withMessageContaining(value + ", but must be");
    assertThat(filesIn(directory)).isEmpty();
  }

  @Test
  void aRateThatHashesCannotMeetIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> specs.of(10_000_000_000L, 1e-10))
        .withMessageContaining("64-bit hashes");
  }

  @Test
  void threeKeysAtNinetyNinePercentWork() {
    MembershipFilter filter = filter(3, 0.99);
    Keys.add(filter, 0, 3);
    assertThat(Keys.found(filter, 0, 3)).isEqualTo(3);
  }
}
