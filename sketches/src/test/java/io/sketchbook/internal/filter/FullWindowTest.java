package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.IngestAgent;
import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.contract.OverfullContract;
import io.sketchbook.support.IngestFixture;
import io.sketchbook.support.Keys;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An expiring filter whose current generation is full, and whose earlier ones hold other keys. */
class FullWindowTest extends IngestFixture {
  private static final Duration WINDOW = Duration.ofHours(1);
  private static final Duration SPAN = WINDOW.dividedBy(2);
  private static final int CAPACITY = 5000;

  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private ExpiringBloomFilter filter;

  @BeforeEach
  void injectClock() {
    store.close();
    store = SketchStore.builder(directory).clock(() -> now).open();
    filter = store.expiringBloom("recent", CAPACITY, 1e-6, WINDOW);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aRepeatIsToldFalseAndRenewed(int age) {
    Keys.add(filter, -200, 0);
    now = now.plus(SPAN.multipliedBy(age));
    long refused = OverfullContract.fillUntilRefused(filter, 0);

    assertThat(LongStream.range(-100, 0).filter(filter::add)).isEmpty();
    assertThat(Keys.add(filter, -200, -100)).isZero();
    assertThatThrownBy(() -> filter.add(refused)).isInstanceOf(SketchFullException.class);

    now = now.plus(WINDOW);
    assertThat(Keys.found(filter, -200, 0)).isEqualTo(200);
  }

  @ParameterizedTest
  @EnumSource
  void anAgentPassesOverRepeats(Delivery delivery) {
    IngestAgent agent = handingOn(filter, delivery).build();
    write("a", "b");
    agent.doWork();
    now = now.plus(SPAN);
    OverfullContract.fillUntilRefused(filter, 0);
    write("b", "a");
    assertThat(agent.doWork()).isEqualTo(2);
    assertThat(handedOn).containsExactly("a", "b");
  }

  @Test
  void noNewKeyIsTakenWhileRenewalsKeepTheErrorAboveTenTimesTheRate() {
    long first = OverfullContract.fillUntilRefused(filter, 0);
    now = now.plus(SPAN);
    long second = OverfullContract.fillUntilRefused(filter, first);
    assertThat(Keys.add(filter, 0, second)).isZero();
    for (int span = 0; span < 3; span++) {
      assertThat(filter.expectedFpp()).isGreaterThan(1e-5);
      assertThat(filter.load().headroom()).isZero();
      assertThatThrownBy(() -> filter.add(-1)).isInstanceOf(SketchFullException.class);
      now = now.plus(SPAN);
    }
    assertThat(Keys.add(filter, -CAPACITY, 0)).isEqualTo(CAPACITY);
    assertThat(filter.expectedFpp()).isLessThan(1e-6);
  }

  @Test
  void waitingKeepsTheKeysAndMakesRoomAsTheRefusalSays() {
    long refused = OverfullContract.fillUntilRefused(filter, 0);
    assertThatThrownBy(() -> filter.add(refused))
        .hasMessageContainingAll("5000 keys in one window", "wait, since it keeps its keys");
    now = now.plus(SPAN);
    assertThat(filter.add(refused)).isTrue();
    assertThat(Keys.found(filter, 0, refused)).isEqualTo(refused);
  }
}
