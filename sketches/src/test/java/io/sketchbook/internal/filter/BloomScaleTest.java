package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.Internals;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where narrow indexes or correlated hash bits would show. */
@Tag("slow")
class BloomScaleTest extends StoreFixture {
  private static final long TWO_GIB = 1L << 31;

  @Test
  void aMillionKeysKeepARateOfOneInAMillion() {
    assertRateOfOneInAMillion(/* keys= */ 1_000_000, /* queries= */ 10_000_000);
  }

  @Tag("stress")
  @Test
  void tenMillionKeysKeepARateOfOneInAMillion() {
    assertRateOfOneInAMillion(/* keys= */ 10_000_000, /* queries= */ 30_000_000);
  }

  private void assertRateOfOneInAMillion(long keys, long queries) {
    BloomFilter filter = store.bloom("large", keys, 1e-6);
    Keys.add(filter, 0, keys);
    assertThat(Keys.falsePositives(filter, queries))
        .isLessThanOrEqualTo(Keys.atMostByChance(queries * 1e-6));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-1, 1e-2, 1e-3, 1e-4})
  void thePredictedRateIsTheMeasuredOne(double fpp) {
    BloomFilter filter = store.bloom("filter", 1_000_000, fpp);
    Keys.add(filter, 0, 1_000_000);
    long queries = (long) (2000 / fpp);
    assertThat((double) Keys.falsePositives(filter, queries))
        .isCloseTo(queries * filter.spec().predictedFpp(), within(4.3 * Math.sqrt(2000)));
  }

  @Test
  void seedsErrOnUnrelatedKeys() {
    List<BloomFilter> filters =
        LongStream.range(0, 2)
            .mapToObj(
                seed ->
                    store.openOrCreate("seed " + seed, BloomSpec.of(100_000, 0.01).withSeed(seed)))
            .toList();
    filters.forEach(filter -> Keys.add(filter, 0, 100_000));
    LongStream absent = LongStream.range(100_000, 1_100_000);
    assertThat(
            absent
                .filter(filters.get(0)::mightContain)
                .filter(filters.get(1)::mightContain)
                .count())
        .isLessThanOrEqualTo(Keys.atMostByChance(1e6 * 0.01 * 0.01));
  }

  /** The last size is about that of a filter for 10^10 keys. No file is needed to see this. */
  @ParameterizedTest
  @ValueSource(longs = {1L << 31, 1L << 32, (1L << 32) + 512, 1L << 37, 1L << 47})
  void linesSpreadEvenlyOverTheWholeTable(long bits) {
    for (int partitions : new int[] {1, 3}) {
      Geometry geometry = new Geometry(partitions, 3, bits / 512 / partitions, 1);
      Table table = new BitTable(null, 0, geometry, 1);
      long[] byRange = new long[64];
      long[] byRemainder = new long[64];
      for (long key = 0; key < 64_000 * 3 / partitions; key++) {
        for (int partition = 0; partition < partitions; partition++) {
          long line = table.line(table.probe(KeyHash.of(key), partition), partition) / 64;
          byRange[(int) (line * 64 / geometry.lines())]++;
          byRemainder[(int) (line % 64)]++;
        }
      }
      assertThat(LongStream.concat(Arrays.stream(byRange), Arrays.stream(byRemainder)))
          .allSatisfy(count -> assertThat(count).isCloseTo(3000, within(5 * 55L)));
    }
  }

  @Test
  void keysOnBothSidesOf2GiBSurviveReopening() throws IOException {
    Keys.add(sparseFilter("wide"), 0, 200);
    reopenStore();
    assertThat(Keys.found(store.open("wide", BloomFilter.class), 0, 400)).isEqualTo(200);
    try (WordFile file = WordFile.open(fileOf("wide"), false);
        Words tail = file.map(TWO_GIB, file.length() - TWO_GIB)) {
      assertThat(
              LongStream.range(0, tail.byteSize() / 8)
                  .anyMatch(word -> tail.getPlain(8 * word) != 0))
          .as("a bit is set past 2 GiB")
          .isTrue();
    }
  }

  @Test
  @Tag("stress")
  void keysOnBothSidesOf2GiBSurviveAMerge() throws IOException {
    BloomFilter source = sparseFilter("source");
    BloomFilter target = sparseFilter("target");
    Keys.add(source, 0, 200);
    target.merge(source);
    assertThat(Keys.found(target, 0, 400)).isEqualTo(200);
    assertThat(target.approximateCount()).isCloseTo(200, withinPercentage(5));
  }

  /** Writes only the header, where the store would write every block. */
  private BloomFilter sparseFilter(String name) throws IOException {
    BloomSpec spec = BloomSpec.ofSize(TWO_GIB + (128 << 20), 2_000_000_000);
    try (RandomAccessFile file = new RandomAccessFile(fileOf(name).toFile(), "rw")) {
      file.write(Header.encode(Internals.layoutOf(spec)).array());
      file.setLength(spec.sizeInBytes());
    }
    return store.openOrCreate(name, spec);
  }
}
