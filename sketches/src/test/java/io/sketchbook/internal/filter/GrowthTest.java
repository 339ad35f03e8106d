package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.BloomSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.contract.OneWinnerContract;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.Adder;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Puppet;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a scalable filter grows, and what happens when it cannot. */
@Tag("slow")
public class GrowthTest extends StoreFixture {
  private static final String NAME = "growing";

  @ParameterizedTest
  @CsvSource({"2, 0.01, 2", "1000, 1e-3, 2", "1000, 0.1, 16"})
  void aMillionKeysKeepTheRateAndTheirRepeatsCauseNoGrowth(int initial, double fpp, int factor) {
    int keys = 1_000_000;
    ScalableBloomFilter filter =
        store.openOrCreate(NAME, ScalableBloomSpec.of(initial, fpp).withGrowthFactor(factor));
    assertThat(keys - Keys.add(filter, 0, keys)).isLessThan((long) (keys * fpp));
    long size = filter.sizeInBytes();
    assertThat(size).isLessThan(3L * factor * BloomSpec.of(keys, fpp).sizeInBytes());
    assertThat(Keys.add(filter, 0, keys)).isZero();
    assertThat(LongStream.range(0, 50_000).filter(filter::add)).isEmpty();
    assertThat(fileOf(NAME)).hasSize(size);
    assertThat(Keys.falsePositives(filter, keys)).isLessThan(Keys.atMostByChance(keys * fpp));
    assertThat(filter.approximateCount()).isCloseTo(keys, withinPercentage(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 16})
  void eachStageIsLargerByTheFactor(int factor) {
    ScalableBloomFilter filter =
        store.openOrCreate(NAME, ScalableBloomSpec.of(5000, 1e-6).withGrowthFactor(factor));
    long first = fillStage(filter, 0);
    long second = fillStage(filter, first) - first;
    assertThat((double) second / first).isBetween(0.95 * factor, 1.15 * factor);
  }

  @Test
  void oddOptionsAreRefused() {
    ScalableBloomSpec spec = ScalableBloomSpec.of(1000, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> spec.withGrowthFactor(1))
        .withMessageContaining("growth factor is 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> spec.withMaxSize(100))
        .withMessageContaining("maximum size is 100");
  }

  @Test
  void writersThatCrossALimitTogetherAddOneStage() throws Exception {
    for (int round = 0; round < 10; round++) {
      String name = "round " + round;
      ScalableBloomFilter filter = store.scalableBloom(name, 4000, 1e-6);
      Threads.run(
          4,
          thread -> {
            try (SketchStore own = SketchStore.open(directory)) {
              LongStream.range(thread * 2000L, (thread + 1) * 2000L)
                  .forEach(own.scalableBloom(name, 4000, 1e-6)::add);
            }
          });
      assertThat(filter.stages()).isEqualTo(2);
      assertThat(Keys.found(filter, 0, 8000)).isEqualTo(8000);
    }
  }

  @Test
  void fourProcessesWinEachKeyOnceWhileTheFilterGrows() throws Exception {
    int keys = 50_000;
    store.scalableBloom(NAME, 2, 1e-9);
    OneWinnerContract.assertOneWinnerEach(Adder.race(directory, NAME, keys, true), keys, 1e-9);
  }

  @Test
  void aReadOnlyHandleFollowsGrowthAndNothingAllocatesAfterIt() {
    ScalableBloomFilter writer = store.scalableBloom(NAME, 1000, 1e-9);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      ScalableBloomFilter reader = readOnly.open(NAME, ScalableBloomFilter.class);
      long keys = 0;
      while (writer.stages() < 7) {
        keys = fillStage(writer, keys);
        assertThat(reader.mightContain(keys - 1)).isTrue();
      }
      assertThat(Keys.found(reader, 0, keys)).isEqualTo(keys);
      assertThat(
              ThisProcess.steadyAllocation(
                  n -> {
                    writer.add(-n);
                    reader.mightContain(n);
                  }))
          .isZero();
    }
  }

  @Test
  void aWinnerWhoseStageWasOvertakenLosesToTheWinnerInTheNext() throws Exception {
    ScalableBloomFilter filter = store.scalableBloom(NAME, 1000, 1e-9);
    try (HaltedPuppet late =
        HaltedPuppet.at(KillPoint.BEFORE_A_BATCH_SETS_BITS, directory, NAME, "add -1 0")) {
      fillStage(filter, 0);
      assertThat(filter.add(-1)).isTrue();
      late.resume();
      late.child().expect("0");
    }
  }

  @Test
  void atTheMaximumSizeNewKeysAreRefusedAndEarlierOnesStay() {
    ScalableBloomFilter filter =
        store.openOrCreate(NAME, ScalableBloomSpec.of(1000, 1e-4).withMaxSize(100_000));
    assertThatThrownBy(() -> LongStream.range(0, 100_000).forEach(filter::add))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContainingAll(fileOf(NAME).toString(), "maximum size of 100000 bytes");
    long refused = firstAbsent(filter);
    assertThat(refused).isGreaterThan(15_000);
    assertThatThrownBy(() -> Keys.add(filter, refused, refused + 500))
        .isInstanceOf(SketchFullException.class);
    assertThat(filter.mightContain(refused)).isFalse();
    assertThat(Keys.add(filter, 0, refused)).isZero();
    assertThat(fileOf(NAME).toFile().length()).isLessThanOrEqualTo(100_000);
    assertThat(Keys.falsePositives(filter, 500_000)).isLessThan(Keys.atMostByChance(50));
  }

  @Test
  void onAFullDiskNewKeysAreRefusedUntilThereIsSpace() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = SketchStore.open(disk.root().resolve("store"))) {
      ScalableBloomFilter filter = small.scalableBloom(NAME, 10_000, 1e-9);
      Path ballast = disk.fill();
      assertThatThrownBy(() -> LongStream.range(0, 100_000).forEach(filter::add))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContainingAll("grow", NAME, "space");
      long refused = firstAbsent(filter);
      assertThat(refused).isGreaterThan(10_000);
      assertThat(filter.add(0)).isFalse();
      assertThat(filesIn(small.directory()))
          .singleElement()
          .satisfies(file -> assertThat(file).hasSize(filter.spec().sizeInBytes()));
      Files.delete(ballast);
      assertThat(Keys.add(filter, 0, 50_000)).isEqualTo(50_000 - refused);
    }
  }

  @Test
  void aThreadThatIsInterruptedAllTheTimeGrowsTheFilter() throws Exception {
    ScalableBloomFilter filter = store.scalableBloom(NAME, 2, 1e-9);
    FutureTask<Long> adding = new FutureTask<>(() -> Keys.add(filter, 0, 100_000));
    Thread adder = new Thread(adding);
    adder.start();
    while (!adding.isDone()) {
      adder.interrupt();
      LockSupport.parkNanos(1_000_000);
    }
    assertThat(adding.get()).isEqualTo(100_000);
    assertThat(filter.stages()).isGreaterThan(5);
  }

  @ParameterizedTest
  @EnumSource(names = {"GROWN_BUT_NOT_DESCRIBED", "GROWN_BUT_NOT_COUNTED"})
  void aKillDuringGrowthStopsNobodyAndLeavesNothing(KillPoint point) throws Exception {
    ScalableBloomFilter filter = store.scalableBloom(NAME, 5000, 1e-9);
    try (HaltedPuppet grower = haltedGrower(point)) {
      assertThat(Files.size(fileOf(NAME))).isGreaterThan(filter.sizeInBytes());
      grower.child().kill();
    }
    assertThat(Keys.found(filter, 0, 4000)).isEqualTo(4000);
    assertThat(Keys.add(filter, 10_000, 30_000)).isEqualTo(20_000);
    assertThat(fileOf(NAME)).hasSize(filter.sizeInBytes());
    reopenStore();
    assertThat(Keys.found(store.scalableBloom(NAME, 5000, 1e-9), 10_000, 30_000)).isEqualTo(20_000);
  }

  @Test
  void aPausedGrowerHoldsUpOnlyNewKeys() throws Exception {
    ScalableBloomFilter filter = store.scalableBloom(NAME, 5000, 1e-9);
    try (HaltedPuppet grower = haltedGrower(KillPoint.GROWN_BUT_NOT_DESCRIBED);
        SketchStore newcomer = SketchStore.open(directory)) {
      FutureTask<Long> waiting = new FutureTask<>(() -> Keys.add(filter, 10_000, 14_000));
      new Thread(waiting).start();
      assertThat(Keys.found(newcomer.scalableBloom(NAME, 5000, 1e-9), 0, 4000)).isEqualTo(4000);
      assertThat(Keys.add(filter, 0, 4000)).isZero();
      assertThat(waiting).isNotDone();
      grower.resume();
      grower.child().expect("4000");
      assertThat(waiting.get()).isEqualTo(4000);
      assertThat(Puppet.ask(grower.child(), "found 0 14000")).isEqualTo("12000");
      assertThat(filter.stages()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 70})
  void aFileCutInsideALaterStageIsRefused(int bytesOfStage) throws IOException {
    ScalableBloomFilter filter = store.scalableBloom(NAME, 1000, 0.01);
    long firstSize = filter.sizeInBytes();
    fillStage(filter, 0);
    reopenStore();
    try (RandomAccessFile file = new RandomAccessFile(fileOf(NAME).toFile(), "rw")) {
      file.setLength(firstSize + bytesOfStage);
    }
    assertThatThrownBy(() -> store.open(NAME, Sketch.class))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContainingAll(fileOf(NAME).toString(), "stage");
  }

  /** Adds keys until the filter grows, and returns the next key. */
  public static long fillStage(ScalableBloomFilter filter, long from) {
    long key = from;
    for (int stages = filter.stages(); filter.stages() == stages; ) {
      filter.add(key++);
    }
    return key;
  }

  private HaltedPuppet haltedGrower(KillPoint step) throws Exception {
    HaltedPuppet grower = HaltedPuppet.at(step, directory, NAME, "add 0 4000", "add 4000 8000");
    grower.child().expect("4000");
    return grower;
  }

  private static long firstAbsent(MembershipFilter filter) {
    return LongStream.iterate(0, filter::mightContain, key -> key + 1).count();
  }
}
