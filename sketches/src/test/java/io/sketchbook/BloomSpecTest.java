package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomSpecTest {
  private static final int FEW_PAGES = 3 * 4096;

  @Property(seed = "1", tries = 300)
  void aSpecMeetsItsRateWithinATenthOfTheClassicalSize(
      @ForAll @DoubleRange(min = 0, max = 10) double digits,
      @ForAll @DoubleRange(min = 1, max = 6) double nines) {
    long keys = (long) Math.pow(10, digits);
    double fpp = Math.pow(10, -nines);
    BloomSpec spec = BloomSpec.of(keys, fpp);
    double classicalBytes = -keys * Math.log(fpp) / Math.pow(Math.log(2), 2) / 8;
    assertThat(spec.predictedFpp()).isLessThanOrEqualTo(fpp);
    assertThat((double) spec.sizeInBytes()).isLessThanOrEqualTo(1.10 * classicalBytes + FEW_PAGES);
    assertThat(spec.keyLimit()).isGreaterThan(keys);
  }

  @Test
  void aHundredMillionKeysAtOnePercentTakeAtMost130Megabytes() {
    BloomSpec spec = BloomSpec.of(100_000_000, 0.01);
    assertThat(spec.sizeInBytes()).isLessThanOrEqualTo(130_000_000);
    assertThat(spec.linesPerKey()).isOne();
    assertThat(spec.classicalBits()).isEqualTo(958_505_838);
    assertThat(spec.classicalProbes()).isEqualTo(7);
  }

  @Test
  void thePredictionCountsEqualHashes() {
    long keys = 10_000_000_000L;
    assertThat(BloomSpec.of(keys, 1e-9).predictedFpp()).isBetween(0.99e-9, 1e-9);
    assertThat(BloomSpec.ofSize(1L << 40, keys).fpp()).isGreaterThanOrEqualTo(keys * 0x1p-64);
  }

  @Property(seed = "2", tries = 200)
  void sizingByBytesUsesThemAndTellsTheRate(
      @ForAll @LongRange(min = 16 << 10, max = 1L << 40) long bytes,
      @ForAll @IntRange(min = 1, max = 1000) int bitsPerKey) {
    BloomSpec spec = BloomSpec.ofSize(bytes, 8 * bytes / bitsPerKey);
    assertThat(spec.sizeInBytes()).isBetween(bytes - 64L * (spec.linesPerKey() + 1), bytes);
    assertThat(spec.predictedFpp()).isEqualTo(spec.fpp());
    assertThat(spec.keyLimit()).isGreaterThanOrEqualTo(spec.capacity());
  }

  @ParameterizedTest
  @CsvSource({
    "0, 10, size is 0",
    "9223372036854775807, 10, size is 9",
    "16384, 0, capacity is 0",
    "16384, 1000000000, would fill"
  })
  void anImpossibleSizeIsRefused(long bytes, long keys, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomSpec.ofSize(bytes, keys))
        .withMessageContaining(cause);
  }

  @Test
  void optionsMakeAnotherSpec() {
    BloomSpec spec = BloomSpec.of(1000, 0.01);
    assertThat(List.of(spec, spec.withSeed(1), spec.allowingOverfill())).doesNotHaveDuplicates();
    assertThat(spec.withSeed(0))
        .isEqualTo(spec)
        .hasToString("bloom(capacity=1000, fpp=0.01, seed=0)");
  }
}
