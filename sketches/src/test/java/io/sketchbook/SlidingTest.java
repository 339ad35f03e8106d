package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.contract.FrequencyContract;
import io.sketchbook.contract.SketchContract;
import io.sketchbook.format.KeyHash;
import io.sketchbook.support.KeyShape;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls of the sliding kinds, on the system's clock and with slices of a year. */
class SlidingTest extends StoreFixture {
  /** Few, since these kinds map and unmap their files just as the plain ones do. */
  private static final int RACING_ROUNDS = 2;

  private static final Duration WINDOW = Duration.ofDays(3650);
  private static final Duration SPAN = Duration.ofDays(400);
  private static final SlidingHyperLogLogSpec KEYS = HyperLogLogSpec.of(10).sliding(WINDOW);
  private static final SlidingCountMinSpec COUNTS = CountMinSpec.ofSize(500, 3).sliding(WINDOW);
  private static final SlidingTopKSpec TOP =
      TopKSpec.of(5).withMaxKeyLength(16).withCounters(500, 3).sliding(WINDOW);

  @Nested
  class HyperLogLogContract extends SketchContract<SlidingHyperLogLog> {
    HyperLogLogContract() {
      super(KEYS, KEYS.withSlices(9));
    }

    @Override
    public int racingRounds() {
      return RACING_ROUNDS;
    }

    @Override
    public void write(SlidingHyperLogLog sketch, int step) {
      sketch.add(step);
    }

    @Override
    public Object read(SlidingHyperLogLog sketch) {
      return sketch.bounds();
    }
  }

  /** A long test only to save time: the top-K runs the same kernel through the same contract. */
  @Tag("stress")
  @Nested
  class CountMinContract extends FrequencyContract {
    CountMinContract() {
      super(COUNTS, COUNTS.plain().sliding(SPAN));
    }

    @Override
    public int racingRounds() {
      return RACING_ROUNDS;
    }
  }

  @Nested
  class TopKContract extends FrequencyContract {
    TopKContract() {
      super(TOP.withSlices(2), TOP);
    }

    @Override
    public int racingRounds() {
      return RACING_ROUNDS;
    }

    @Override
    public Object read(FrequencySketch sketch) {
      return List.of(super.read(sketch), ((SlidingTopK) sketch).top());
    }

    @Override
    public void checkOnlyKey(FrequencySketch sketch, long count) {
      super.checkOnlyKey(sketch, count);
      assertThat(((SlidingTopK) sketch).top())
          .singleElement()
          .matches(entry -> entry.count() == count && sketch.estimate(entry.key()) == count);
    }
  }

  @Tag("slow")
  @Test
  void aHyperLogLogTakesEveryFormOfKeyAndAllocatesNothing() {
    SlidingHyperLogLog sketch = store.openOrCreate("keys", KEYS);
    List<KeyShape> shapes = KeyShape.all();
    assertThat(shapes.stream().filter(shape -> shape.add().on(sketch, 1))).hasSize(1);
    KeyBatch batch = Keys.batch(sketch, 0, 10);
    assertThat(
            ThisProcess.steadyAllocation(
                n -> {
                  shapes.get((int) (n % shapes.size())).add().on(sketch, n);
                  sketch.addAll(batch);
                }))
        .isZero();
  }

  @Tag("slow")
  @Test
  void estimatesOfASpanTakeEveryFormOfKeyAndAllocateNothing() {
    SlidingCountMin sketch = store.openOrCreate("counts", COUNTS);
    assertThat(sketch.addHash(KeyHash.of("key"), 7)).isEqualTo(7);
    sketch.add(42L, 3);
    assertThat(sketch.estimate("key", SPAN)).isEqualTo(7);
    assertThat(sketch.estimate(new Key().add("key"), SPAN)).isEqualTo(7);
    assertThat(sketch.estimate(42L, SPAN)).isEqualTo(3);
    assertThat(sketch.estimate("key", Duration.ofNanos(1))).isEqualTo(7);
    KeyBatch batch = sketch.newBatch(1);
    batch.add(42L);
    long[] results = new long[1];
    assertThat(
            ThisProcess.steadyAllocation(
                n -> {
                  sketch.estimate(n, SPAN);
                  sketch.estimateAll(batch, results, SPAN);
                }))
        .isZero();
    assertThat(results).containsExactly(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT0S", "PT-0.0001S", "P3650DT0.000000001S", "P100000000000000D"})
  void aSpanOutsideTheWindowIsRefused(Duration span) {
    SlidingHyperLogLog keys = store.openOrCreate("keys", KEYS);
    SlidingTopK top = store.openOrCreate("top", TOP);
    assertThat(
            List.<ThrowingCallable>of(
                () -> keys.estimate(span),
                () -> top.top(span),
                () -> top.total(span),
                () -> top.estimate("key", span),
                () -> top.estimateAll(top.newBatch(1), new long[1], span)))
        .allSatisfy(
            call ->
                assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageContainingAll("the span is", WINDOW.toMillis() + " ms"));
  }

  @ParameterizedTest
  @CsvSource({
    "PT0S, 10, the window in milliseconds is 0",
    "PT-1S, 10, the window in milliseconds is -1000",
    "PT0.009S, 1, the window in milliseconds is 9",
    "P4000D, 10, the window in milliseconds is 345600000000",
    "PT1H, 0, the number of slices is 0",
    "PT1H, 1001, the number of slices is 1001",
    "PT0.02S, 21, the number of slices is 21"
  })
  void anOddWindowIsRefusedWithItsValue(Duration window, int slices, String message)
      throws IOException {
    assertThat(
            List.<ThrowingCallable>of(
                () -> store.openOrCreate("odd", KEYS.plain().sliding(window).withSlices(slices)),
                () -> store.openOrCreate("odd", COUNTS.plain().sliding(window).withSlices(slices)),
                () -> store.openOrCreate("odd", TOP.plain().sliding(window).withSlices(slices))))
        .allSatisfy(
            call ->
                assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageContaining(message));
    assertThat(filesIn(directory)).isEmpty();
  }

  @Test
  void conservativeUpdateAndMergesAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> COUNTS.plain().conservative().sliding(WINDOW))
        .withMessageContaining("conservatively");
    for (SketchSpec<?> spec : List.of(KEYS, COUNTS, TOP)) {
      store.openOrCreate(spec.kind(), spec);
      store.openOrCreate(spec.kind() + "-source", spec);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> store.merge(spec.kind(), List.of(spec.kind() + "-source")))
          .withMessageContainingAll("merge", spec.kind());
    }
  }

  @Test
  void aKeyThatIsTooLongForATopKIsNotCounted() {
    SlidingTopK top = store.openOrCreate("top", TOP);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> top.add("x".repeat(17)))
        .withMessageContainingAll("17", "16");
    assertThat(top.total()).isZero();
  }
}
