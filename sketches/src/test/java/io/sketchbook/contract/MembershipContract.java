package io.sketchbook.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.FilterFixture;
import io.sketchbook.support.KeyShape;
import io.sketchbook.support.Keys;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter does: it finds its keys, errs at its rate and allocates nothing. */
public abstract class MembershipContract extends FilterFixture {
  private static final String SHAPES = "io.sketchbook.support.KeyShape#all";

  public MembershipContract(FilterFactory specs) {
    super(specs);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(SHAPES)
  void theSameBytesAreTheSameKeyInEveryForm(KeyShape shape) {
    MembershipFilter filter = filter(100, 1e-6);
    assertThat(filter.keyForms()).isEmpty();
    assertThat(shape.add().on(filter, 1)).isTrue();
    assertThat(shape.add().on(filter, 1)).isFalse();
    assertThat(filter.keyForms()).containsExactly(shape.form());

    MembershipFilter batched = store.openOrCreate("batched", specs.of(100, 1e-6));
    KeyBatch batch = filter.newBatch(1);
    shape.append().accept(batch, 1);
    assertThat(batched.addAll(batch)).isOne();
    assertThat(batched.keyForms()).containsExactly(shape.form());

    assertThat(KeyShape.all())
        .allSatisfy(
            other -> {
              assertThat(other.query().on(filter, 1)).isTrue();
              assertThat(other.query().on(batched, 1)).isTrue();
              assertThat(other.query().on(filter, 2)).isFalse();
            });
  }

  @Test
  void oddKeysAreKeysLikeAnyOther() {
    MembershipFilter filter = filter(100, 1e-9);
    for (String key : List.of("", "\0", "\0\0", "x".repeat(1 << 20))) {
      assertThat(List.of(filter.add(key), filter.mightContain(key), filter.add(key)))
          .containsExactly(true, true, false);
    }
    for (long hash : new long[] {0, 1, -1, 511, 512, Long.MIN_VALUE, Long.MAX_VALUE}) {
      assertThat(List.of(filter.addHash(hash), filter.mightContainHash(hash), filter.addHash(hash)))
          .containsExactly(true, true, false);
    }
  }

  @ParameterizedTest
  @CsvSource({"5000, 0.3", "20000, 0.01", "200000, 1e-3", "5000, 1e-9"})
  void aBatchAnswersAsSingleCallsInOrderWould(int capacity, double fpp) {
    MembershipFilter batched = filter(capacity, fpp);
    MembershipFilter single = store.openOrCreate("single", specs.of(capacity, fpp));
    SplittableRandom random = new SplittableRandom(1);
    for (int size : new int[] {0, 1, 127, 128, 129, 1000, 3000}) {
      long[] keys = random.longs(size, 0, 5000).toArray();
      KeyBatch batch = batched.newBatch(size + 1);
      Arrays.stream(keys).forEach(batch::add);
      boolean[] results = new boolean[size + 1];
      Arrays.fill(results, true);
      assertAnswers(batched.mightContainAll(batch, results), results, keys, single::mightContain);
      assertAnswers(batched.addAll(batch, results), results, keys, single::add);
    }
  }

  @Test
  void tooShortAnArrayOfResultsIsRefusedBeforeAnyAdd() {
    MembershipFilter filter = filter(100, 1e-6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.addAll(Keys.batch(filter, 0, 3), new boolean[2]))
        .withMessageContainingAll("2 keys", "has 3");
    assertThat(Keys.found(filter, 0, 3)).isZero();
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(SHAPES)
  void addsAndQueriesAllocateNothing(KeyShape shape) {
    for (double fpp : new double[] {0.01, 1e-6}) {
      MembershipFilter single = store.openOrCreate("single " + fpp, specs.of(KeyShape.COUNT, fpp));
      assertThat(
              ThisProcess.steadyAllocation(
                  n -> {
                    shape.query().on(single, n);
                    shape.add().on(single, n);
                    shape.query().on(single, n);
                  }))
          .as("bytes in single calls at %s", fpp)
          .isZero();

      MembershipFilter batched =
          store.openOrCreate("batched " + fpp, specs.of(KeyShape.COUNT, fpp));
      KeyBatch batch = batched.newBatch(500);
      boolean[] results = new boolean[500];
      assertThat(
              ThisProcess.steadyAllocation(
                  n -> {
                    shape.append().accept(batch, n);
                    if (batch.isFull()) {
                      batched.addAll(batch, results);
                      batched.mightContainAll(batch, results);
                      batch.clear();
                    }
                  }))
          .as("bytes in batches at %s", fpp)
          .isZero();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {0, 9, 20, 32, 45})
  void keysThatDifferInFewBitsErrNoMore(int shift) {
    assertKeepsItsRate(i -> KeyHash.of(i << shift));
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 45})
  void hashesThatAreOnlyCountersErrNoMore(int shift) {
    assertKeepsItsRate(i -> i << shift);
  }

  /** A program that shards by bits of the hash gives each filter hashes that agree in those. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {0, 26, 52})
  void theHashesOfOneShardIn4096ErrNoMore(int shift) {
    assertKeepsItsRate(i -> KeyHash.of(i) & ~(0xFFFL << shift));
  }

  @Tag("slow")
  @Test
  void aSpinningReaderSeesAnAdd() throws Exception {
    MembershipFilter filter = filter(100, 1e-6);
    AtomicBoolean seen = new AtomicBoolean();
    Thread reader =
        new Thread(
            () -> {
              while (!filter.mightContain(1)) {
                // Empty, so that nothing but the query keeps the JIT from hoisting its reads.
              }
              seen.set(true);
            });
    reader.setDaemon(true);
    reader.start();
    Thread.sleep(300);
    filter.add(1);
    Threads.await("the reader sees the key", seen::get);
  }

  @Tag("slow")
  @Test
  void aKillLosesNoAddThatReturnedAndStopsNobody() throws Exception {
    MembershipFilter filter = filter(2_000_000, 1e-6);
    for (int round = 0; round < Math.max(1, scaled(3)); round++) {
      long first = round * 2L * Streamer.KEYS;
      try (ChildJvm writer =
          ChildJvm.start(ChildJvm.mapping(round), Streamer.class, directory, first)) {
        for (int report = 0; report < 20 * (round + 1); report++) {
          writer.readLine();
        }
        writer.kill();
        long returned =
            writer
                .process()
                .inputReader(UTF_8)
                .lines()
                .mapToLong(Long::parseLong)
                .max()
                .orElse(20L * (round + 1) * Streamer.STEP);
        assertThat(Keys.found(filter, first, first + returned)).isEqualTo(returned);
        Keys.add(filter, first, first + Streamer.KEYS);
        assertThat(Keys.found(filter, first, first + Streamer.KEYS)).isEqualTo(Streamer.KEYS);
      }
    }
    reopenStore();
    assertThat(filter(2_000_000, 1e-6).mayHaveLostAdds()).isFalse();
  }

  private void assertKeepsItsRate(LongUnaryOperator hashOfIndex) {
    long keys = 100_000;
    MembershipFilter filter = filter(keys, 1e-3);
    LongStream.range(0, keys).map(hashOfIndex).forEach(filter::addHash);
    LongStream absent = LongStream.range(keys, 5 * keys).map(hashOfIndex);
    assertThat(absent.filter(filter::mightContainHash).count())
        .isLessThanOrEqualTo(Keys.atMostByChance(4 * keys * filter.spec().fpp()));
  }

  private static void assertAnswers(
      int count, boolean[] results, long[] keys, LongPredicate single) {
    boolean[] expected = new boolean[keys.length + 1];
    int expectedCount = 0;
    for (int i = 0; i < keys.length; i++) {
      expected[i] = single.test(keys[i]);
      expectedCount += expected[i] ? 1 : 0;
    }
    expected[keys.length] = true; // The element past the batch must stay as it was.
    assertThat(results).isEqualTo(expected);
    assertThat(count).isEqualTo(expectedCount);
  }

  /** Adds keys, reports now and then how many adds have returned, and never closes the store. */
  static final class Streamer {
    static final int KEYS = 500_000;
    static final int STEP = 1000;

    public static void main(String[] args) throws IOException {
      KeySetSketch filter = SketchStore.open(Path.of(args[0])).open(NAME, KeySetSketch.class);
      long first = Long.parseLong(args[1]);
      for (int added = 1; added <= KEYS; added++) {
        filter.add(first + added - 1);
        if (added % STEP == 0) {
          System.out.println(added);
        }
      }
      ChildJvm.receive();
    }
  }
}
