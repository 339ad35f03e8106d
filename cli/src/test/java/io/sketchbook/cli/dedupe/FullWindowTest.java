package io.sketchbook.cli.dedupe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** {@code dedupe} on an expiring filter whose current generation is full. */
class FullWindowTest extends CliTestBase {
  private static final Duration WINDOW = Duration.ofDays(3650);

  @Test
  void repeatsFromAnEarlierGenerationAreDroppedWithoutAnError() {
    Clock earlier = Clock.offset(Clock.systemUTC(), WINDOW.dividedBy(-2));
    try (SketchStore store = SketchStore.builder(store()).clock(earlier).open()) {
      urls(0, 100).lines().forEach(filterOf(store)::add);
    }
    fill();
    assertThat(run("dedupe seen", urls(0, 100)).succeeds()).isEmpty();
  }

  @Test
  void aFullExpiringFilterCanBeReplacedAsItsErrorAdvises() {
    run("create expiring-bloom seen --capacity 1000 --fpp 1e-9 --window 3650d").succeeds();
    run("dedupe seen", urls(0, 100)).succeeds();
    fill();
    run("dedupe seen", urls(0, 200)).failsWith("another expiring-bloom with a larger capacity");

    run("create expiring-bloom larger --capacity 9000 --fpp 1e-9 --window 3650d").succeeds();
    run("add larger", urls(0, 100)).succeeds();
    run("replace seen larger").succeeds();
    assertThat(run("dedupe seen", urls(0, 200)).succeeds()).isEqualTo(urls(100, 200));
  }

  private void fill() {
    try (SketchStore store = SketchStore.open(store())) {
      ExpiringBloomFilter filter = filterOf(store);
      assertThatThrownBy(() -> IntStream.range(0, 9000).forEach(i -> filter.add("other " + i)))
          .isInstanceOf(SketchFullException.class);
    }
  }

  private static ExpiringBloomFilter filterOf(SketchStore store) {
    return store.expiringBloom("seen", 1000, 1e-9, WINDOW);
  }
}
