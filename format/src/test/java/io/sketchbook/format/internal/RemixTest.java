package io.sketchbook.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemixTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 3, 1_999_993, (1L << 31) + 1, (1L << 32) - 1, 1L << 32, (1L << 39) - 1})
  void aBatchGoesToThePlacesOfItsSingleKeys(long bound) {
    long[] values =
        LongStream.concat(
                LongStream.of(0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE),
                new SplittableRandom(1).longs(10_000))
            .toArray();
    long[] places = Arrays.stream(values).map(value -> Remix.below(value, bound)).toArray();

    Remix.allBelow(values, values.length, bound);

    assertThat(values).isEqualTo(places);
  }
}
