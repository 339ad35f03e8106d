package io.sketchbook.internal.distinct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.Bounds;
import io.sketchbook.HyperLogLog;
import io.sketchbook.KeyBatch;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Measures the error from 1 to 10^9 keys. A trial adds real keys up to 64 for each register. From
 * there it draws which pairs of register and rank further keys would hit, and adds a hash for each.
 */
@Tag("slow")
class HyperLogLogAccuracyTest extends StoreFixture {
  private static final long BILLION = 1_000_000_000;

  /** 1, 10, 30, 100, 300 and so on. */
  private static final long[] COUNTS =
      LongStream.iterate(1, n -> n <= BILLION, n -> n * 10)
          .flatMap(n -> LongStream.of(n, 3 * n))
          .filter(n -> n != 3 && n <= BILLION)
          .toArray();

  @ParameterizedTest
  @ValueSource(ints = {14, 13, 11, 10})
  void thereIsNoBumpOrBiasAtAnyCount(int precision) throws IOException {
    measure(precision, 25);
  }

  @Tag("stress")
  @ParameterizedTest
  @CsvSource({"14, 0.0065", "13, 0.009", "11, 0.018", "10, 0.026"})
  void aThousandTrialsStayWithinTheTarget(int precision, double target) throws IOException {
    assertThat(measure(precision, 1000)).isLessThanOrEqualTo(target);
  }

  @Tag("stress")
  @Test
  void aBillionRealKeysAreCountedInOneKiB() {
    List<HyperLogLog> sketches =
        IntStream.of(10, 11, 14).mapToObj(p -> store.hyperLogLog("p" + p, p)).toList();
    KeyBatch batch = sketches.get(0).newBatch(1000);
    for (long key = 0; key < BILLION; key++) {
      batch.add(key);
      if (batch.isFull()) {
        sketches.forEach(sketch -> sketch.addAll(batch));
        batch.clear();
      }
    }
    for (HyperLogLog sketch : sketches) {
      System.out.printf("10^9 keys, %s: %s%n", sketch.spec(), sketch.bounds());
      assertThat(sketch.estimate())
          .isCloseTo(BILLION, withinPercentage(300 * sketch.spec().standardError()));
    }
  }

  @Test
  void theDefaultTakes16KiBAndCountsAFewDozenKeysAllButExactly() throws IOException {
    HyperLogLog sketch = store.hyperLogLog("default");
    assertThat(sketch.sizeInBytes()).isEqualTo(Header.LENGTH + 16_384);
    assertThat(sketch.spec().standardError()).isLessThan(0.0065);
    int exact = 0;
    for (long trial = 0; trial < 500; trial++) {
      wipe(sketch);
      Keys.add(sketch, trial * 36, trial * 36 + 36);
      assertThat(sketch.estimate()).isBetween(35L, 36L);
      exact += sketch.estimate() == 36 ? 1 : 0;
    }
    System.out.printf("36 keys: exact in %d of 500 trials%n", exact);
    assertThat(exact).isGreaterThan(480);
  }

  /** Checks error, bias and bounds at each count, and returns the largest error. */
  private double measure(int precision, int trials) throws IOException {
    HyperLogLog sketch = store.hyperLogLog("trial", precision);
    Bounds[][] results = new Bounds[trials][];
    for (int trial = 0; trial < trials; trial++) {
      wipe(sketch);
      results[trial] = trial(sketch, (long) precision * 10_000 + trial);
    }
    double stated = sketch.spec().standardError();
    double worst = 0;
    for (int i = 0; i < COUNTS.length; i++) {
      long count = COUNTS[i];
      double bias = 0;
      double variance = 0;
      int missed = 0;
      for (Bounds[] trial : results) {
        double error = (double) trial[i].estimate() / count - 1;
        bias += error / trials;
        variance += error * error / trials;
        missed += trial[i].lower() <= count && count <= trial[i].upper() ? 0 : 1;
      }
      double error = Math.sqrt(variance);
      String row =
          String.format(
              "precision %d, %d trials, %d keys: error %.2f%%, bias %+.3f%%, %d outside the bounds",
              precision, trials, count, 100 * error, 100 * bias, missed);
      System.out.println(row);
      double rounding = 0.5 / count;
      assertThat(error).as(row).isLessThan(stated * (1 + 4 / Math.sqrt(2.0 * trials)) + rounding);
      assertThat(Math.abs(bias)).as(row).isLessThan(4 * stated / Math.sqrt(trials) + rounding);
      assertThat((long) missed).as(row).isLessThanOrEqualTo(Keys.atMostByChance(0.05 * trials));
      worst = Math.max(worst, error);
    }
    return worst;
  }

  private static Bounds[] trial(HyperLogLog sketch, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long firstKey = seed << 32;
    long realKeys = 64L << sketch.spec().precision();
    Bounds[] bounds = new Bounds[COUNTS.length];
    long added = 0;
    for (int i = 0; i < COUNTS.length; i++) {
      if (added < realKeys) {
        long next = Math.min(COUNTS[i], realKeys);
        Keys.add(sketch, firstKey + added, firstKey + next);
        added = next;
      }
      simulate(sketch, COUNTS[i] - added, random);
      added = COUNTS[i];
      bounds[i] = sketch.bounds();
    }
    return bounds;
  }

  private static void simulate(HyperLogLog sketch, long keys, SplittableRandom random) {
    int precision = sketch.spec().precision();
    for (int zeros = 0; keys > 0 && zeros < Long.SIZE - precision; zeros++) {
      double hitsPerRegister = Math.scalb((double) keys, -precision - zeros - 1);
      // A rank that common is more than two below the highest of every register.
      if (hitsPerRegister > 128) {
        continue;
      }
      double register = Math.floor(random.nextExponential() / hitsPerRegister);
      while (register < 1 << precision) {
        sketch.addHash((long) register << -precision | Long.MIN_VALUE >>> (precision + zeros));
        register += 1 + Math.floor(random.nextExponential() / hitsPerRegister);
      }
    }
  }

  /** Spares each trial the syncs of a new file. */
  private void wipe(HyperLogLog sketch) throws IOException {
    try (WordFile file = WordFile.open(fileOf(sketch.name()), true)) {
      file.write(Header.LENGTH, ByteBuffer.allocate(1 << sketch.spec().precision()));
    }
  }
}
