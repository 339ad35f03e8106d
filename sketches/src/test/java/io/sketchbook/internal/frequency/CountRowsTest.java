package io.sketchbook.internal.frequency;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Preemption;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pauses or kills an add before each of its memory accesses. */
class CountRowsTest {
  private static final long KEY = KeyHash.of(0L);

  @ParameterizedTest
  @CsvSource({"false, 5, 7", "true, 1, 1", "true, 1, 7", "true, 5, 1", "true, 5, 7"})
  void twoAddsOfAKeyBothCountAndOneReturnsTheSum(boolean conservative, long first, long second) {
    for (int seed = 0; seed < 20; seed++) {
      CountMinLayout layout = new CountMinLayout(seed, 3, 3, conservative);
      Preemption.atEveryStep(
          layout,
          scene -> {
            CountRows rows =
                new CountRows(scene, Header.LENGTH, layout, Remix.salt(0, Remix.COUNT_ROWS, 0));
            // Other keys leave the counters uneven.
            LongStream.range(1, 5).forEach(other -> rows.add(KeyHash.of(other), other));
            long sum = rows.estimate(KEY) + first + second;
            long[] returned = new long[2];
            scene.race(
                () -> returned[0] = rows.add(KEY, first),
                () -> returned[1] = rows.add(KEY, second));
            assertThat(rows.estimate(KEY)).isGreaterThanOrEqualTo(sum);
            assertThat(Math.max(returned[0], returned[1])).isGreaterThanOrEqualTo(sum);
            assertThat(rows.total()).isEqualTo(10 + first + second);
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"false, 2", "false, 4294967296", "false, 4294967297", "true, 2", "true, 4294967297"})
  void anAddKilledWhileItOverflowsLowersNoEstimate(boolean conservative, long count) {
    CountMinLayout layout = new CountMinLayout(0, 3, 3, conservative);
    Preemption.atEveryStep(
        layout,
        scene -> {
          CountRows rows =
              new CountRows(scene, Header.LENGTH, layout, Remix.salt(0, Remix.COUNT_ROWS, 0));
          rows.add(KEY, Long.MAX_VALUE - 1);
          scene.kill(() -> rows.add(KEY, count));
          assertThat(rows.estimate(KEY)).isGreaterThanOrEqualTo(Long.MAX_VALUE - 1);
          assertThat(rows.add(KEY, count)).isEqualTo(Long.MAX_VALUE);
          assertThat(rows.estimate(KEY)).isEqualTo(rows.total()).isEqualTo(Long.MAX_VALUE);
        });
  }
}
