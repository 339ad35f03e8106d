package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.sketchbook.BlockedBloomSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.FilterFixture;
import io.sketchbook.support.Keys;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** For filters that cannot grow: they refuse new keys at min(10p, (1 + p) / 2), losing nothing. */
@Tag("slow")
public abstract class OverfullContract extends FilterFixture {
  public OverfullContract(FilterFactory specs) {
    super(specs);
  }

  /** Returns the rate at which a filter refuses keys that all come at once. */
  public double refusalRate(double fpp) {
    return Math.min(10 * fpp, (1 + fpp) / 2);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 0.01",
    "1000, 0.01",
    "10000, 1e-4",
    "100000, 0.01",
    "100000, 0.3",
    "100000, 0.9",
    "1000000, 1e-3"
  })
  public void refusalComesAtTheStatedRate(long capacity, double fpp) {
    MembershipFilter filter = filter(capacity, fpp);
    assertThat(fillUntilRefused(filter, 0)).isGreaterThan(capacity);
    assertErrsAtTheLimit(filter);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 5000})
  @Tag("stress")
  void racingBatchesAreRefusedWholeAndAtThatRate(int size) throws Exception {
    MembershipFilter filter = filter(100_000, 1e-3);
    List<Long> refused = Collections.synchronizedList(new ArrayList<>());
    AtomicLong next = new AtomicLong();
    Threads.run(
        4,
        thread -> {
          long from = 0;
          try {
            while ((from = next.getAndAdd(size)) < 1_000_000) {
              filter.addAll(Keys.batch(filter, from, from + size));
            }
          } catch (SketchFullException e) {
            refused.add(from);
          }
        });
    assertThat(refused)
        .hasSize(4)
        .allSatisfy(
            from ->
                assertThat(Keys.found(filter, from, from + size))
                    .isLessThanOrEqualTo(Keys.atMostByChance(size * 0.02)));
    // Each of the others may have been admitted one batch that the last to measure did not see.
    assertThat(filter.approximateCount())
        .isBetween(
            (long) (0.98 * ((BlockedBloomSpec<?>) filter.spec()).keyLimit()) - size,
            (long) (1.02 * ((BlockedBloomSpec<?>) filter.spec()).keyLimit()) + 3L * size);
  }

  @Test
  void aRefusalRecordsNothingAndNamesTheRemedy() throws IOException {
    MembershipFilter filter = filter(10_000, 1e-6);
    long refused = fillUntilRefused(filter, 0);
    byte[] before = Files.readAllBytes(fileOf(NAME));
    assertThatThrownBy(() -> filter.add(refused))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContainingAll(fileOf(NAME).toString(), "10000 keys", "larger capacity");
    assertThatThrownBy(() -> filter.addAll(Keys.batch(filter, refused - 500, refused + 1)))
        .isInstanceOf(SketchFullException.class);
    assertThat(Files.readAllBytes(fileOf(NAME))).isEqualTo(before);
    assertThat(filter.mightContain(refused)).isFalse();
  }

  @Test
  void aFullFilterStillAnswersAndStaysFullAfterReopening() {
    long refused = fillUntilRefused(filter(10_000, 1e-6), 0);
    reopenStore();
    MembershipFilter filter = filter(10_000, 1e-6);
    assertThat(Keys.found(filter, 0, refused)).isEqualTo(refused);
    assertThat(filter.add(0)).isFalse();
    assertThat(Keys.add(filter, 0, 1000)).isZero();
    assertThat(filter.load().headroom()).isLessThan(100);
    assertThatThrownBy(() -> filter.add(refused)).isInstanceOf(SketchFullException.class);
  }

  @Test
  void oneHugeBatchIsRefusedUnlessItsKeysRepeat() {
    MembershipFilter filter = filter(10_000, 0.01);
    assertThatThrownBy(() -> filter.addAll(Keys.batch(filter, 0, 100_000)))
        .isInstanceOf(SketchFullException.class);
    assertThat(filter.load().fill()).isZero();

    KeyBatch repeats = filter.newBatch(100_000);
    LongStream.range(0, 100_000).forEach(i -> repeats.add(i % 100));
    assertThat(filter.addAll(repeats)).isEqualTo(100);
  }

  /** Returns the first key that was refused. */
  public static long fillUntilRefused(MembershipFilter filter, long from) {
    for (long key = from;
        key < from + 20 * ((BlockedBloomSpec<?>) filter.spec()).keyLimit();
        key++) {
      try {
        filter.add(key);
      } catch (SketchFullException e) {
        return key;
      }
    }
    throw new AssertionError(filter + " took twenty times its limit");
  }

  private void assertErrsAtTheLimit(MembershipFilter filter) {
    double limit = refusalRate(filter.spec().fpp());
    long queries = (long) (10_000 / limit);
    double measured = (double) Keys.falsePositives(filter, queries) / queries;
    assertThat(measured).isCloseTo(limit, within(0.2 * Math.min(limit, 1 - limit)));
  }
}
