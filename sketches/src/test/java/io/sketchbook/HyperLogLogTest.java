package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.contract.SketchContract;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Header;
import io.sketchbook.internal.distinct.DistinctUnion;
import io.sketchbook.support.Adder;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.KeyShape;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The registers of a HyperLogLog, with hash4j's UltraLogLog as the oracle. */
class HyperLogLogTest extends StoreFixture {
  @Nested
  class Lifecycle extends SketchContract<HyperLogLog> {
    Lifecycle() {
      super(HyperLogLogSpec.of(10), HyperLogLogSpec.of(11));
    }

    @Override
    public void write(HyperLogLog sketch, int step) {
      sketch.add(step);
    }

    @Override
    public Object read(HyperLogLog sketch) {
      return sketch.bounds();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("precisions")
  void everyPrecisionCountsFewKeysAndExtremeHashes(int precision) throws IOException {
    HyperLogLog sketch = store.hyperLogLog("few", precision);
    assertThat(sketch.sizeInBytes()).isEqualTo(Header.LENGTH + (1L << precision));
    assertThat(sketch.bounds()).isEqualTo(new Bounds(0, 0, 0));
    assertThat(sketch.addHash(0)).isTrue();
    assertThat(sketch.estimate()).isOne();
    sketch.addHash(-1);
    Keys.add(sketch, 0, 98);
    assertThat((double) sketch.estimate())
        .isCloseTo(100, within(1 + 300 * sketch.spec().standardError()));
    assertRegisters("few", oracle(precision, 0, 98).add(0).add(-1));
  }

  static IntStream precisions() {
    return IntStream.rangeClosed(3, 24);
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, 2, 25, 64})
  void otherPrecisionsAreRefused(int precision) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.hyperLogLog("odd", precision))
        .withMessageContainingAll("precision is " + precision, "3", "24");
    assertThat(filesIn(directory)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7})
  void addSaysWhetherARegisterChangedAtEveryRank(int precision) throws IOException {
    HyperLogLog sketch = store.hyperLogLog("ranks", precision);
    UltraLogLog oracle = UltraLogLog.create(precision);
    SplittableRandom random = new SplittableRandom(precision);
    for (int i = 0; i < 6400; i++) {
      long rankBits = random.nextLong() >>> precision >>> random.nextInt(i / 100 + 1);
      long hash = random.nextLong() << -precision | rankBits;
      byte[] before = oracle.getState().clone();
      assertThat(sketch.addHash(hash))
          .isEqualTo(!Arrays.equals(before, oracle.add(hash).getState()));
    }
    assertRegisters("ranks", oracle);
  }

  @ParameterizedTest
  @MethodSource("io.sketchbook.support.KeyShape#all")
  void everyFormOfKeyIsTheSameKeyAndAllocatesNothing(KeyShape shape) {
    HyperLogLog sketch = store.hyperLogLog("forms");
    assertThat(shape.add().on(sketch, 1)).isTrue();
    assertThat(KeyShape.all()).noneMatch(other -> other.add().on(sketch, 1));
    assertThat(ThisProcess.steadyAllocation(n -> shape.add().on(sketch, n))).isZero();
  }

  @Tag("slow")
  @Test
  void fourProcessesGiveTheRegistersOfOneThread() throws Exception {
    store.hyperLogLog("shared", 16);
    Adder.race(directory, "shared", 100_000, false);
    assertRegisters("shared", oracle(16, 0, 400_000));
  }

  @Test
  void tenOverlappingSketchesMergeInAnyOrderTwiceAndAcrossPrecisions() throws IOException {
    List<HyperLogLog> parts = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      parts.add(filled("part " + i, 10 + i % 4, i * 3000L, i * 3000L + 5000));
    }
    for (int order = 0; order < 5; order++) {
      Collections.shuffle(parts, new Random(order));
      HyperLogLog merged = store.hyperLogLog("merged " + order, 10);
      parts.forEach(merged::merge);
      parts.forEach(merged::merge);
      merged.merge(merged);
      assertRegisters(merged.name(), oracle(10, 0, 32_000));
    }
  }

  @Test
  void aMergeDuringAddsLosesNeither() throws Exception {
    HyperLogLog source = filled("source", 16, 0, 100_000);
    HyperLogLog target = store.hyperLogLog("target", 16);
    Threads.run(
        2,
        thread -> {
          if (thread == 0) {
            target.merge(source);
          } else {
            Keys.add(target, 100_000, 200_000);
          }
        });
    assertRegisters("target", oracle(16, 0, 200_000));
  }

  @Test
  void aUnionChangesNoneAndEqualsTheMergeThatTheStoreCreates() throws IOException {
    filled("fine", 14, 0, 6000);
    filled("coarse", 12, 3000, 12_000);
    long union = store.estimateUnion("fine", "coarse", "fine");
    assertThat(union).isCloseTo(12_000, withinPercentage(4));
    store.merge("both", List.of("fine", "coarse"));
    assertThat(store.hyperLogLog("both", 12).estimate()).isEqualTo(union);
    assertRegisters("both", oracle(12, 0, 12_000));
    assertRegisters("fine", oracle(14, 0, 6000));
    assertRegisters("coarse", oracle(12, 3000, 12_000));
    assertThat(store.estimateUnion(List.of())).isZero();
  }

  @Test
  void whatDoesNotFitIsRefusedByName() {
    HyperLogLog fine = store.hyperLogLog("fine");
    HyperLogLog coarse = filled("coarse", 12, 0, 100);
    store.openOrCreate("seeded", HyperLogLogSpec.of(14).withSeed(7));
    store.bloom("filter", 100, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fine.merge(coarse))
        .withMessageContaining("precision is 12 in the source and 14 in the target");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.estimateUnion("fine", "seeded"))
        .withMessageContaining("seed is 7");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.estimateUnion("fine", "filter"))
        .withMessageContaining("not a HyperLogLog");
    assertThatThrownBy(() -> store.estimateUnion("fine", "absent"))
        .isInstanceOf(NoSuchSketchException.class)
        .hasMessageContaining("absent");
    assertThat(fine.estimate()).isZero();
  }

  @Test
  void seedsErrIndependently() {
    double sum = 0;
    Set<Long> estimates = new HashSet<>();
    for (int seed = 1; seed <= 25; seed++) {
      HyperLogLog sketch = store.openOrCreate("seed " + seed, HyperLogLogSpec.of(8).withSeed(seed));
      Keys.add(sketch, 0, 50_000);
      sum += sketch.estimate();
      estimates.add(sketch.estimate());
    }
    assertThat(estimates).hasSizeGreaterThan(22);
    assertThat(sum / 25 / 50_000).isCloseTo(1, within(4 * DistinctUnion.standardError(8) / 5));
  }

  private HyperLogLog filled(String name, int precision, long from, long to) {
    HyperLogLog sketch = store.hyperLogLog(name, precision);
    Keys.add(sketch, from, to);
    return sketch;
  }

  private static UltraLogLog oracle(int precision, long from, long to) {
    UltraLogLog oracle = UltraLogLog.create(precision);
    LongStream.range(from, to).map(KeyHash::of).forEach(oracle::add);
    return oracle;
  }

  private void assertRegisters(String name, UltraLogLog oracle) throws IOException {
    assertThat(Bodies.of(fileOf(name))).isEqualTo(ByteBuffer.wrap(oracle.getState()));
  }
}
