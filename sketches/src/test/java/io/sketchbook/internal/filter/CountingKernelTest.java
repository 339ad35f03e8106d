package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomFilter;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.Internals;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchFullException;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.BytesStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a counting filter does: count, remove, saturate and sum. */
@Tag("slow")
class CountingKernelTest extends StoreFixture {
  private static final String NAME = "counting";

  @Test
  void aKeyGoesWhenItWasRemovedAsOftenAsAdded() throws IOException {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 1e-6);
    for (int times = 1; times < 15; times++) {
      for (int i = 0; i < times; i++) {
        assertThat(filter.add(times)).isEqualTo(i == 0);
      }
      for (int i = 0; i < times; i++) {
        assertThat(filter.remove(times)).isTrue();
      }
      assertThat(cells(NAME)).containsOnly(0);
    }
  }

  @Test
  void theSameBytesRemoveAKeyInEveryForm() {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 1e-6);
    byte[] key = {'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'};
    byte[] padded = {0, 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 0};
    LongStream.range(0, 8).forEach(i -> filter.add(key));
    assertThat(
            List.of(
                filter.remove("abcdefgh"),
                filter.remove(ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).getLong()),
                filter.remove(key),
                filter.remove(padded, 1, 8),
                filter.remove(ByteBuffer.wrap(padded, 1, 8)),
                filter.remove(BytesStore.wrap(key)),
                filter.remove(BytesStore.wrap(padded), 1, 8),
                filter.removeHash(KeyHash.of(key))))
        .containsOnly(true);
    assertThat(filter.mightContain(key)).isFalse();
  }

  @Test
  void removingAnAbsentKeyChangesNothing() throws IOException {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 0.01);
    Keys.add(filter, 0, 1000);
    byte[] before = cells(NAME);
    assertThat(
            LongStream.range(1000, 20_000)
                .filter(key -> !filter.mightContain(key) && filter.remove(key)))
        .isEmpty();
    assertThat(cells(NAME)).isEqualTo(before);
  }

  @Test
  void aBatchRemovesInOrderAndNothingAllocates() {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 1e-9);
    Keys.add(filter, 0, 300);
    KeyBatch twice = filter.newBatch(600);
    LongStream.range(0, 600).forEach(i -> twice.add(i / 2));
    boolean[] results = new boolean[600];
    assertThat(filter.removeAll(twice, results)).isEqualTo(300);
    for (int i = 0; i < results.length; i++) {
      assertThat(results[i]).isEqualTo(i % 2 == 0);
    }
    KeyBatch batch = Keys.batch(filter, 0, 4);
    assertThat(
            ThisProcess.steadyAllocation(
                n -> {
                  filter.addAll(batch);
                  filter.remove(0);
                  filter.removeAll(batch, results);
                }))
        .isZero();
  }

  @Test
  void saturatedCountersStickSoNoOtherKeyVanishes() {
    CountingBloomFilter filter = store.countingBloom(NAME, 100, 0.01);
    Keys.add(filter, 0, 100);
    for (long key = 100; key < 400; key++) {
      for (int i = 0; i < 20; i++) {
        filter.add(key);
      }
      for (int i = 0; i < 20; i++) {
        assertThat(filter.remove(key)).isTrue();
      }
    }
    assertThat(Keys.found(filter, 0, 400)).isEqualTo(400);
  }

  @Test
  void removalMakesRoomInAFullFilter() {
    CountingBloomFilter filter = store.countingBloom(NAME, 10_000, 1e-6);
    assertThatThrownBy(() -> LongStream.range(0, 50_000).forEach(filter::add))
        .isInstanceOf(SketchFullException.class);
    LongStream.range(0, 10_000).forEach(filter::remove);
    assertThat(Keys.add(filter, -5000, 0)).isEqualTo(5000);
  }

  @Test
  void racingAddsAndRemovesLeaveExactlyTheOtherKeys() throws Exception {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 0.01);
    Keys.add(filter, 0, 300);
    byte[] before = cells(NAME);
    Threads.run(
        4,
        thread -> {
          for (long i = 0; i < 200_000; i++) {
            long key = 1000 + i % 50;
            filter.add(key);
            if (!filter.remove(key) || !filter.mightContain(i % 300)) {
              throw new AssertionError("a key vanished in step " + i);
            }
          }
        });
    assertThat(cells(NAME)).isEqualTo(before);
  }

  @Test
  void aKillBetweenTheWordsOfARemoveMakesNoOtherKeyVanish() throws Exception {
    CountingBloomFilter filter = store.countingBloom(NAME, 1000, 1e-4);
    Keys.add(filter, 0, 1000);
    byte[] before = cells(NAME);
    HaltedPuppet.at(KillPoint.BETWEEN_THE_WORDS_OF_A_REMOVE, directory, NAME, "remove 0").close();
    assertThat(cells(NAME)).isNotEqualTo(before);
    assertThat(LongStream.range(1, 1000).filter(filter::remove)).hasSize(999);
    assertThat(cells(NAME)).isNotEqualTo(new byte[before.length]);
  }

  @Test
  void aMergeAddsCounters() throws IOException {
    CountingBloomFilter target = store.countingBloom(NAME, 10_000, 1e-3);
    CountingBloomFilter source = store.countingBloom("source", 10_000, 1e-3);
    CountingBloomFilter direct = store.countingBloom("direct", 10_000, 1e-3);
    Keys.add(target, 0, 6000);
    Keys.add(source, 3000, 9000);
    Keys.add(direct, 0, 6000);
    Keys.add(direct, 3000, 9000);
    target.merge(source);
    assertThat(cells(NAME)).isEqualTo(cells("direct"));
    assertThat(target.approximateCount()).isBetween(8800L, 9200L);
  }

  @Test
  void mergedWordsAreTheSaturatingSumsOfTheirCounters() {
    CountingBloomFilter filter = store.countingBloom(NAME, 1, 0.5);
    Table table = ((CountingKernel) Internals.kernelOf(filter)).target();
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 100_000; trial++) {
      long ours = random.nextLong();
      long theirs = random.nextLong();
      long sums = 0;
      for (int shift = 0; shift < Long.SIZE; shift += 4) {
        sums |= Math.min(15, ((ours >>> shift) & 15) + ((theirs >>> shift) & 15)) << shift;
      }
      assertThat(table.merged(ours, theirs)).isEqualTo(sums);
    }
  }

  @Test
  void anUnfitMergeNamesWhatDiffersAndChangesNothing() throws IOException {
    CountingBloomSpec spec = CountingBloomSpec.of(1000, 0.01);
    CountingBloomFilter target = store.openOrCreate(NAME, spec);
    Keys.add(target, 0, 100);
    byte[] before = cells(NAME);
    assertRefused(CountingBloomSpec.of(2000, 0.01), "capacity is 2000 in the source and 1000");
    assertRefused(CountingBloomSpec.of(1000, 0.02), "fpp is 0.02 in the source and 0.01");
    assertRefused(spec.withSeed(7), "seed is 7 in the source and 0");
    assertRefused(BloomSpec.of(1000, 0.01), "bloom in the source and counting-bloom");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.merge(target))
        .withMessageContaining("the same sketch");
    assertThat(cells(NAME)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-1, 1e-2, 1e-3})
  void theRateIsNotFivePercentTooHigh(double fpp) {
    // With 20,000 errors expected, chance allows 3%.
    long queries = (long) (20_000 / fpp);
    CountingBloomFilter filter = store.countingBloom(NAME, 200_000, fpp);
    Keys.add(filter, 0, 200_000);
    long errors = Keys.falsePositives(filter, queries);
    assertThat(errors).isLessThan(Keys.atMostByChance(20_000));
  }

  @Test
  @Tag("stress")
  void aRateOfOneInTenThousandIsNotFivePercentTooHigh() {
    theRateIsNotFivePercentTooHigh(1e-4);
  }

  private void assertRefused(FilterSpec<?> source, String cause) {
    store.openOrCreate("source", source).add(-1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.merge(NAME, List.of("source")))
        .withMessageContaining(cause);
    store.delete("source");
  }

  private byte[] cells(String name) throws IOException {
    byte[] file = Files.readAllBytes(fileOf(name));
    return Arrays.copyOfRange(file, Header.LENGTH, file.length);
  }
}
