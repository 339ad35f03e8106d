package io.sketchbook.internal.frequency;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.support.SettableClock;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Zipf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which keys a sliding top-K finds when far more compete than it has slots. */
@Tag("slow")
class SlidingRecallTest extends StoreFixture {
  private static final int K = 10;
  private static final int SLICES = 10;
  private static final Duration SLICE = Duration.ofMinutes(1);

  private final SettableClock clock = new SettableClock();
  private SlidingTopK top;

  @BeforeEach
  void injectTheClock() {
    store.close();
    store = SketchStore.builder(directory).clock(clock).open();
    TopKSpec plain = TopKSpec.of(K).withCounters(20_000, 4).withMaxKeyLength(16);
    top = store.openOrCreate("top", plain.sliding(SLICE.multipliedBy(SLICES)));
  }

  @Test
  void keysThatWereHeavyEarlierDoNotKeepARisingOneOut() {
    addCrowd("old", 1_000_000);
    clock.pass(SLICE.multipliedBy(2));
    addCrowd("old", 1);
    top.add("rising", 50);
    assertThat(top.top(SLICE).get(0)).hasToString("rising=50");
    assertThat(top.top()).extracting(TopK.Entry::text).doesNotContain("rising");
    clock.pass(SLICE.multipliedBy(SLICES - 1));
    assertThat(top.top().get(0)).hasToString("rising=50");
  }

  @Test
  void aLightKeyEntersTablesThatHeavyOnesFilledALapAgo() {
    addCrowd("old", 1_000_000);
    clock.pass(SLICE.multipliedBy(SLICES + 1));
    top.add("light");
    assertThat(top.top()).hasToString("[light=1]");
  }

  @Test
  void aSteadyKeyThatStandsOutInNoSliceIsFound() {
    for (int slice = 0; slice < SLICES; slice++) {
      clock.pass(SLICE);
      addCrowd("burst " + slice, 30);
      top.add("steady", 10);
    }
    assertThat(top.top().get(0)).hasToString("steady=100");
  }

  /** In each slice every key moves up three ranks, and the three leaders fall silent. */
  @Test
  void theLeadersOfADriftingZipfStreamAreFoundForEverySpan() {
    int perSlice = 10_000;
    int[] ranks = Zipf.stream(25 * perSlice, 1);
    List<Map<String, Long>> slices = new ArrayList<>();
    for (int from = 0; from < ranks.length; from += perSlice) {
      clock.pass(SLICE);
      Map<String, Long> counts = new HashMap<>();
      for (int i = from; i < from + perSlice; i++) {
        String key = Integer.toString(ranks[i] + 3 * slices.size());
        top.add(key);
        counts.merge(key, 1L, Long::sum);
      }
      slices.add(counts);
      if (slices.size() > SLICES && slices.size() % 5 == 0) {
        IntStream.of(1, 4, SLICES).forEach(span -> assertLeaders(slices, span));
      }
    }
  }

  /** A listed key may trail the true kth only by the stated error of its count. */
  private void assertLeaders(List<Map<String, Long>> slices, int span) {
    Map<String, Long> exact = new HashMap<>();
    slices
        .subList(slices.size() - span - 1, slices.size())
        .forEach(slice -> slice.forEach((key, count) -> exact.merge(key, count, Long::sum)));
    long kth = exact.values().stream().sorted().skip(exact.size() - K).findFirst().orElseThrow();
    Duration last = SLICE.multipliedBy(span);
    long error = (long) (top.spec().epsilon() * top.total(last));
    assertThat(top.top(last))
        .hasSize(K)
        .allSatisfy(
            entry ->
                assertThat(exact.get(entry.text()))
                    .isGreaterThanOrEqualTo(kth - error)
                    .isBetween(entry.count() - error, entry.count()));
  }

  /** Adds several keys for each slot of a table. */
  private void addCrowd(String name, long count) {
    IntStream.range(0, 600).forEach(i -> top.add(name + " " + i, count));
  }
}
