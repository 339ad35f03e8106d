package io.sketchbook.bench.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class KeysTest {
  @ParameterizedTest
  @CsvSource({
    "URLS, 1, 1",
    "WORDS, 1, 1",
    "PATHS, 1, 1",
    "UUIDS, 1, 1",
    "KOREAN, 1, 1",
    "LARGE, 1, 1",
    "REPEATS, 0.08, 0.11",
    "ZIPF, 0.2, 0.4"
  })
  void inputsHaveTheirShareOfDistinctTexts(Input input, double least, double most) {
    assumeTrue(input.isAvailable());
    int count = 30_000;
    long distinct = LongStream.range(0, count).mapToObj(input::text).distinct().count();
    assertThat((double) distinct / count).isBetween(least, most);
  }

  @ParameterizedTest
  @EnumSource(names = "LONG", mode = EnumSource.Mode.EXCLUDE)
  void everyFormCarriesTheSameKey(Form form, @TempDir Path directory) {
    Block keys = new Block(Input.KOREAN, form, 1).fill(1 << 20).fill(7);
    try (SketchStore store = SketchStore.open(directory)) {
      BloomFilter filter = store.bloom("filter", 10, 1e-9);
      assertThat(keys.addTo(filter, 0)).isTrue();
      assertThat(filter.mightContain(Input.KOREAN.text(7))).isTrue();
      assertThat(keys.isIn(filter, 0)).isTrue();
      assertThat(filter.addAll(keys.copyTo(filter.newBatch(1), 0))).isZero();
    }
  }
}
