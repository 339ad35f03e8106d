package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.MembershipFilter;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.FilterFixture;
import io.sketchbook.support.Keys;
import io.sketchbook.testkit.Threads;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For every filter but the counting one: of all who add a key, at most one is told true. */
@Tag("slow")
public abstract class OneWinnerAmongThreadsContract extends FilterFixture {
  public OneWinnerAmongThreadsContract(FilterFactory specs) {
    super(specs);
  }

  /** Returns how many of these new keys may be taken for old ones, and so have no winner. */
  public long mostWithoutAWinner(long keys, double fpp) {
    return Keys.atMostByChance(keys * fpp);
  }

  /** Each thread takes up the newest key that any has reached, so they meet on nearly every one. */
  @ParameterizedTest
  @ValueSource(doubles = {1e-2, 1e-3, 1e-9})
  void threadsInStepNeverShareAWinAndFindTheKeyAfterwards(double fpp) throws Exception {
    int keys = scaled(500_000);
    MembershipFilter filter = filter(keys, fpp);
    List<BitSet> wins = Stream.generate(BitSet::new).limit(4).toList();
    AtomicInteger front = new AtomicInteger();
    Threads.run(
        4,
        thread -> {
          for (int key = front.get(); key < keys; key = front.get()) {
            wins.get(thread).set(key, filter.add(key));
            if (!filter.mightContain(key)) {
              throw new AssertionError("key " + key + " is missing after its add returned");
            }
            front.compareAndSet(key, key + 1);
          }
        });
    assertWinners(wins, keys, mostWithoutAWinner(keys, fpp));
  }

  public static void assertOneWinnerEach(List<BitSet> wins, long keys, double fpp) {
    assertWinners(wins, keys, Keys.atMostByChance(keys * fpp));
  }

  static void assertWinners(List<BitSet> wins, long keys, long mostWithoutAWinner) {
    BitSet won = new BitSet();
    wins.forEach(won::or);
    assertThat(wins.stream().mapToInt(BitSet::cardinality).sum())
        .as("wins, against keys that were won")
        .isEqualTo(won.cardinality());
    assertThat(keys - won.cardinality())
        .as("keys that nobody won")
        .isLessThanOrEqualTo(mostWithoutAWinner);
  }
}
