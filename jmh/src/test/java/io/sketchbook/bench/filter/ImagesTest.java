package io.sketchbook.bench.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ImagesTest {
  static Stream<Contender> contenders() {
    return Stream.of(Contender.values()).filter(Contender::isAvailable);
  }

  @ParameterizedTest
  @MethodSource("contenders")
  void copiesHoldTheirKeysAtTheRateThatAllShare(Contender contender) throws IOException {
    Images images = new Images(contender, Suite.MIN_KEYS);
    Workspace.delete(images.home());
    String errors = images.prepare().get("false positives");
    assertThat(Double.parseDouble(errors.replace("%", ""))).isBetween(0.01, 1.3);

    long[] numbers = Keys.numbers(0, new long[(int) images.numbers()]);
    Path full = images.copyOfFull();
    try (Filter filter = images.open(full)) {
      assertThat(filter.containsBatches(numbers)).isEqualTo(numbers.length);
      assertThat(filter.contains(Keys.url(images.texts() - 1))).isTrue();
    }
    Path half = images.copyOfHalf();
    try (Filter filter = images.open(half)) {
      assertThat((double) filter.containsEach(numbers) / numbers.length).isBetween(0.499, 0.51);
    }
    Workspace.delete(full);
    Workspace.delete(half);
  }
}
