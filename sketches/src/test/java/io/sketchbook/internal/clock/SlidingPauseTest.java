package io.sketchbook.internal.clock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.Internals;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
import io.sketchbook.format.internal.SlidingTopKLayout;
import io.sketchbook.internal.distinct.SlidingHyperLogLogKernel;
import io.sketchbook.internal.frequency.SlidingTopKKernel;
import io.sketchbook.offheap.Preemption;
import io.sketchbook.support.HeapHost;
import io.sketchbook.support.SettableClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pauses or kills a call before each of its memory accesses, while other processes go on for some
 * slices. Each kernel stands for a process. A top-K's counts are those of a sliding Count-Min.
 */
@Tag("slow")
class SlidingPauseTest {
  private static final int SLICES = 2;
  private static final Duration SLICE = Duration.ofMinutes(1);
  private static final Duration WINDOW = SLICE.multipliedBy(SLICES);
  private static final Layout COUNTS =
      Internals.layoutOf(
          TopKSpec.of(5)
              .withCounters(64, 2)
              .withMaxKeyLength(8)
              .sliding(WINDOW)
              .withSlices(SLICES));
  private static final Layout REGISTERS =
      Internals.layoutOf(HyperLogLogSpec.of(4).sliding(WINDOW).withSlices(SLICES));

  /** The first rival of an empty sketch also races with the sleeper to start its clock. */
  @ParameterizedTest
  @CsvSource({"0,true", "1,true", "2,true", "3,true", "4,true", "300,true", "1,false", "9,false"})
  void aPausedCountHarmsNoLaterSlice(int slept, boolean used) {
    play(
        COUNTS,
        scene -> {
          if (used) {
            scene.fillRingWithExpiredCounts();
          }
          SlidingTopKKernel sleeper = scene.counts();
          scene.words.race(
              () -> add(sleeper, "shared", 1),
              () -> {
                scene.pass(slept);
                add(scene.counts(), "shared", 10);
                add(scene.counts(), "rival", 100);
              });
          long least = slept <= SLICES ? 11 : 10;
          assertThat(top(scene.counts())).containsOnlyKeys("shared", "rival");
          assertThat(top(scene.counts()).get("shared")).isBetween(least, 11L);
          scene.pass(SLICES);
          assertThat(top(sleeper)).containsEntry("rival", 100L);
          assertThat(top(scene.counts()).get("shared")).isBetween(10L, 11L);
          scene.pass(1);
          assertThat(top(scene.counts())).isEmpty();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void aKilledCountHarmsNothing(int slicesLater) {
    play(
        COUNTS,
        scene -> {
          scene.fillRingWithExpiredCounts();
          scene.words.kill(() -> add(scene.counts(), "shared", 1));
          scene.pass(slicesLater);
          add(scene.counts(), "shared", 10);
          assertThat(top(scene.counts())).containsOnlyKeys("shared");
          assertThat(top(scene.counts()).get("shared"))
              .isBetween(10L, slicesLater > SLICES ? 10L : 11L);
        });
  }

  /** Every window has three adds, and a reader that mixed two laps of the ring would see fewer. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void aPausedReaderSeesNoCountTooLow(int slept) {
    List<Consumer<SlidingTopKKernel>> queries =
        List.of(
            kernel -> assertThat(kernel.estimate(KeyHash.of("steady"))).isEqualTo(3),
            kernel -> assertThat(kernel.total()).isEqualTo(3),
            kernel -> assertThat(top(kernel)).isEqualTo(Map.of("steady", 3L)));
    for (Consumer<SlidingTopKKernel> query : queries) {
      play(
          COUNTS,
          scene -> {
            SlidingTopKKernel writer = scene.counts();
            scene.inEachSlice(SLICES + 1, () -> add(writer, "steady", 1));
            scene.words.race(
                () -> query.accept(scene.counts()),
                () -> scene.inEachSlice(slept, () -> add(writer, "steady", 1)));
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"0,true", "1,true", "2,true", "3,true", "4,true", "300,true", "1,false", "9,false"})
  void aPausedRegisterHarmsNoLaterSlice(int slept, boolean used) {
    play(
        REGISTERS,
        scene -> {
          if (used) {
            scene.fillRingWithExpiredRegisters();
          }
          scene.words.race(
              () -> scene.registers().add(inRegister(0)),
              () -> {
                scene.pass(slept);
                IntStream.of(1, 2).forEach(index -> scene.registers().add(inRegister(index)));
              });
          assertThat(scene.distinct()).isBetween(slept <= SLICES ? 3L : 2L, 3L);
          assertThat(scene.registers().add(inRegister(1))).as("news").isFalse();
          scene.pass(SLICES);
          assertThat(scene.distinct()).isBetween(2L, 3L);
          scene.pass(1);
          assertThat(scene.distinct()).isZero();
        });
  }

  @Test
  void aKilledRegisterHarmsNothing() {
    play(
        REGISTERS,
        scene -> {
          scene.fillRingWithExpiredRegisters();
          scene.registers().add(inRegister(1));
          scene.pass(1);
          scene.words.kill(() -> scene.registers().add(inRegister(0)));
          assertThat(scene.distinct()).isBetween(1L, 2L);
          scene.registers().add(inRegister(0));
          assertThat(scene.distinct()).isEqualTo(2);
        });
  }

  @Test
  void aReaderPausedForALapOfTheRingSeesTheKeysOfEveryWindow() {
    play(
        REGISTERS,
        scene -> {
          Runnable steady = () -> scene.registers().add(inRegister(15));
          scene.inEachSlice(SLICES + 1, steady);
          scene.words.race(
              () -> assertThat(scene.distinct()).isOne(),
              () -> scene.inEachSlice(SLICES + 1, steady));
        });
  }

  private static void play(Layout layout, Consumer<Scene> play) {
    Preemption.atEveryStep(layout, words -> play.accept(new Scene(words, new SettableClock())));
  }

  private static void add(SlidingTopKKernel kernel, String key, long count) {
    byte[] bytes = key.getBytes(UTF_8);
    kernel.add(KeyHash.of(key), count, bytes, 0, bytes.length);
  }

  private static Map<String, Long> top(SlidingTopKKernel kernel) {
    BiFunction<byte[], Long, Map.Entry<String, Long>> entry =
        (key, count) -> Map.entry(new String(key, UTF_8), count);
    return kernel.top(WINDOW.toMillis(), entry).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Registers 0 to 3 share a word. */
  private static long inRegister(long index) {
    return index << 60 | 1L << 57;
  }

  private record Scene(Preemption words, SettableClock clock) {
    SlidingTopKKernel counts() {
      return new SlidingTopKKernel(new HeapHost(words), (SlidingTopKLayout) COUNTS, clock);
    }

    SlidingHyperLogLogKernel registers() {
      return new SlidingHyperLogLogKernel(
          new HeapHost(words), (SlidingHyperLogLogLayout) REGISTERS, clock);
    }

    long distinct() {
      return registers().bounds(WINDOW.toMillis()).estimate();
    }

    void pass(int slices) {
      clock.pass(SLICE.multipliedBy(slices));
    }

    void inEachSlice(int slices, Runnable action) {
      for (int i = 0; i < slices; i++) {
        pass(1);
        action.run();
      }
    }

    void fillRingWithExpiredCounts() {
      inEachSlice(SLICES + 1, () -> add(counts(), "shared", 1000));
      pass(SLICES + 1);
    }

    void fillRingWithExpiredRegisters() {
      inEachSlice(SLICES + 1, () -> registers().add(inRegister(3)));
      pass(SLICES + 1);
    }
  }
}
