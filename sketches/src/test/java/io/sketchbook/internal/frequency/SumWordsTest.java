package io.sketchbook.internal.frequency;

import static io.sketchbook.format.internal.TickWords.LATEST_TICK_OFFSET;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.CountMinSpec;
import io.sketchbook.Internals;
import io.sketchbook.KeyBatch;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.SlidingCountMinSpec;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import io.sketchbook.format.internal.TickWords;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.offheap.Preemption;
import io.sketchbook.support.HeapHost;
import io.sketchbook.support.SettableClock;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sum of a sliding counter's earlier slices misses no add, however late that comes. */
class SumWordsTest extends StoreFixture {
  private static final Duration SLICE = Duration.ofMinutes(1);
  private static final SlidingCountMinSpec SPEC =
      CountMinSpec.ofSize(8, 2).sliding(SLICE.multipliedBy(3)).withSlices(3);
  private static final SlidingCountMinLayout LAYOUT =
      (SlidingCountMinLayout) Internals.layoutOf(SPEC);
  private static final long KEY = 7;
  private static final long HASH = KeyHash.of(KEY);

  private final SettableClock clock = new SettableClock();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAddThatIsPausedWhileARivalSumsIsNotMissed(boolean inBatch) {
    Batch batch = new Batch(1, 0);
    batch.addLong(KEY);
    Preemption.atEveryStep(
        LAYOUT,
        words -> {
          SlidingCountsKernel sleeper = kernel(words);
          add(sleeper, 100);
          words.race(
              inBatch ? () -> sleeper.addAll(batch) : () -> add(sleeper, 1),
              () -> {
                clock.pass(SLICE);
                add(kernel(words), 10);
              });
          assertThat(kernel(words).estimate(HASH)).isEqualTo(111);
        });
  }

  @Test
  void aWriterThatIsPausedWhileItSumsMissesNoLateAdd() {
    Preemption.atEveryStep(
        LAYOUT,
        words -> {
          SlidingCountsKernel late = kernel(words);
          long tick = late.count(HASH, 100);
          clock.pass(SLICE);
          words.race(() -> add(kernel(words), 10), () -> late.rows.add(HASH, 1, tick));
          assertThat(kernel(words).estimate(HASH)).isEqualTo(111);
        });
  }

  /** The clock moves with the adds, and never as far as the window. */
  @Test
  void racingThreadsSeeEveryFinishedAddWhileSlicesBegin() throws InterruptedException {
    int slices = 200;
    int addsPerSlice = 100;
    AtomicLong finished = new AtomicLong();
    reopenWith(() -> clock.instant().plus(SLICE.multipliedBy(finished.get() / addsPerSlice)));
    SlidingCountMin counts =
        store.openOrCreate(
            "counts", SPEC.plain().sliding(SLICE.multipliedBy(slices)).withSlices(slices));
    Threads.run(
        4,
        thread -> {
          for (int i = 0; i < slices * addsPerSlice / 4; i++) {
            long before = finished.get();
            assertThat(counts.add(KEY)).isGreaterThan(before);
            finished.incrementAndGet();
          }
        });
    assertThat(counts.add(KEY)).isEqualTo(finished.get() + 1);
  }

  @Test
  void slicesThatSumToMoreThanAWordHoldsAreExact() {
    SlidingCountsKernel kernel = kernel(Preemption.never(LAYOUT));
    long nearlyFull = (1L << LAYOUT.countBits()) - 2;
    for (int slice = 1; slice <= 4; slice++) {
      assertThat(add(kernel, nearlyFull)).isEqualTo(slice * nearlyFull);
      clock.pass(SLICE);
    }
  }

  /** A copy reads the latest tick first, and is restored where the clock is behind. */
  @Test
  void aRestoreKeepsNoSumOfALaterTick() {
    Preemption words = Preemption.never(LAYOUT);
    SettableClock behind = new SettableClock();
    add(kernel(words), 100);
    long latest = words.getVolatile(LATEST_TICK_OFFSET);
    clock.pass(SLICE);
    add(kernel(words), 10);
    words.setPlain(LATEST_TICK_OFFSET, latest);

    SlidingCountsKernel copy = new SlidingCountsKernel(new HeapHost(words), LAYOUT, behind);
    copy.restore();
    copy.count(HASH, 1);
    behind.pass(SLICE);
    assertThat(copy.estimate(HASH)).isEqualTo(111);
  }

  /** The disk has the newest counters but an older latest tick, and the clock is behind. */
  @Test
  void aPowerLossLeavesNoSumThatMissesALaterBatch() throws IOException {
    reopenWith(clock);
    SlidingCountMin counts = store.openOrCreate("counts", SPEC);
    counts.add(KEY, 100);
    byte[] synced = Files.readAllBytes(fileOf("counts"));
    clock.pass(SLICE);
    counts.add(KEY, 10);
    store.close();
    ByteBuffer disk = ByteBuffer.wrap(Files.readAllBytes(fileOf("counts")));
    Files.write(fileOf("counts"), disk.put(0, synced, 0, TickWords.END_OFFSET).array());
    reboot("counts");

    SettableClock behind = new SettableClock();
    reopenWith(behind);
    counts = store.openOrCreate("counts", SPEC);
    KeyBatch batch = counts.newBatch(1);
    batch.add(KEY);
    counts.addAll(batch);
    behind.pass(SLICE);
    assertThat(counts.estimate(KEY)).isEqualTo(111);
  }

  private SlidingCountsKernel kernel(Preemption words) {
    return new SlidingCountsKernel(new HeapHost(words), LAYOUT, clock);
  }

  private static long add(SlidingCountsKernel kernel, long count) {
    return kernel.add(HASH, count, new byte[0], 0, 0);
  }
}
