package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.MAX_SLOTS;
import static io.sketchbook.format.internal.FingerprintLayout.MIN_SLOTS;
import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_PER_SEGMENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.support.Keys;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rate of 1e-9 is too low to count, so these tests measure what it rests on. */
@Tag("slow")
class SetAccuracyTest {
  private static final long SALT = Remix.salt(0, Remix.FINGERPRINTS, 0);

  static Stream<Named<LongUnaryOperator>> hashes() {
    return Stream.of(
        Named.of("counters", i -> i),
        Named.of("counters in the middle", i -> i << 24),
        Named.of("counters at the top", i -> i << 45),
        Named.of("equal halves", i -> i << 32 | i),
        Named.of("one shard by the low bits", i -> KeyHash.of(i) << 12),
        Named.of("one shard by the high bits", i -> KeyHash.of(i) >>> 12));
  }

  /** The keys would fill a table of 256 segments to the load at which it is rebuilt. */
  @ParameterizedTest
  @MethodSource("hashes")
  void structuredHashesSpreadOverTheSegmentsAndShareNoFingerprint(LongUnaryOperator hashOfIndex) {
    int segments = 256;
    int mean = 343;
    long[] fingerprints = fingerprints(hashOfIndex, segments * mean);
    int[] loads = new int[segments];
    for (long fingerprint : fingerprints) {
      loads[(int) (SlotTable.homeIn(2 * MIN_SLOTS, fingerprint) / SLOTS_PER_SEGMENT)]++;
    }
    assertThat((long) IntStream.of(loads).max().orElseThrow())
        .isLessThanOrEqualTo(Keys.atMostByChance(mean));
    assertThat(repeatsIn(fingerprints)).isZero();
  }

  /** Parts of 28 bits are short enough to collide, and must do so no more than random ones. */
  @ParameterizedTest
  @ValueSource(ints = {0, 16, 32})
  void everyPartOfTheFingerprintCollidesAtTheRateOfItsBits(int shift) {
    int keys = 1 << 18;
    long[] parts =
        LongStream.of(fingerprints(KeyHash::of, keys)).map(f -> f >>> shift & 0xFFFFFFF).toArray();
    assertThat(repeatsIn(parts)).isBetween(80L, Keys.atMostByChance(128));
  }

  @Tag("stress")
  @Test
  void tenMillionKeysGiveNoFalsePositiveInAHundredMillionQueries() {
    try (SketchStore store = SketchStore.temporary()) {
      FingerprintSet set = store.fingerprintSet("set");
      assertThat(Keys.add(set, 0, 10_000_000)).isEqualTo(10_000_000);
      assertThat(Keys.falsePositives(set, 100_000_000)).isZero();
    }
  }

  /** A slot leaves out the top 7 bits, so a key's home must lie in the region that they name. */
  @ParameterizedTest
  @ValueSource(longs = {MIN_SLOTS, 1L << 32, (1L << 32) + MIN_SLOTS, 3L << 35, MAX_SLOTS})
  void homesAreExactAndInTheirRegionInTablesOfAnySize(long slots) {
    LongStream edges = LongStream.range(1, 256).map(i -> (((i + 1) / 2) << 53) - i % 2);
    for (long fingerprint :
        LongStream.concat(edges, new SplittableRandom(1).longs(200, 0, 1L << 60)).toArray()) {
      long home = SlotTable.homeIn(slots, fingerprint);
      assertThat(BigInteger.valueOf(fingerprint).multiply(BigInteger.valueOf(slots)).shiftRight(60))
          .isEqualTo(home);
      assertThat(home / (slots / 128)).isEqualTo(fingerprint >>> 53);
    }
  }

  private static long[] fingerprints(LongUnaryOperator hashOfIndex, int keys) {
    return LongStream.range(0, keys)
        .map(i -> SlotTable.fingerprint(hashOfIndex.applyAsLong(i), SALT))
        .toArray();
  }

  private static long repeatsIn(long[] values) {
    Arrays.sort(values);
    return IntStream.range(1, values.length).filter(i -> values[i] == values[i - 1]).count();
  }
}
