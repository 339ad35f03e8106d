package io.sketchbook.internal.frequency;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.IngestAgent;
import io.sketchbook.KeyBatch;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.support.IngestFixture;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Heavy keys come first and never again. Then keys that come once each raise every counter, until a
 * light key's estimate is above the one that the heavy keys had when they were last added.
 */
@Tag("slow")
class TopKEarlyKeysTest extends IngestFixture {
  private static final TopKSpec SPEC = TopKSpec.of(20).withCounters(1000, 4).withMaxKeyLength(400);
  private static final int REPEATS = 150;
  private static final int LIGHT_KEYS = 200_000;

  /** Their lengths reach each branch of the hash function. */
  private static final List<String> HEAVY =
      IntStream.range(0, 20).mapToObj(i -> "h".repeat(i * i)).toList();

  @Test
  void earlyHeavyKeysOutlastSingleAdds() {
    TopK top = store.openOrCreate("top", SPEC);
    feed(top::add);
    assertReportsTheHeavyKeys(top);
  }

  @Test
  void earlyHeavyKeysOutlastBatches() {
    TopK top = store.openOrCreate("top", SPEC);
    KeyBatch batch = top.newBatch(500);
    feed(
        key -> {
          batch.add(key);
          if (batch.isFull()) {
            top.addAll(batch);
            batch.clear();
          }
        });
    assertReportsTheHeavyKeys(top);
  }

  @Test
  void earlyHeavyKeysOutlastAnIngestAgentsMessages() {
    TopK top = store.openOrCreate("top", SPEC);
    IngestAgent agent = IngestAgent.from(ring).into(top).build();
    feed(
        key -> {
          write(key);
          if (ring.size() > ring.capacity() / 16) {
            agent.doWork();
          }
        });
    agent.onClose();
    assertReportsTheHeavyKeys(top);
  }

  @Test
  void earlyHeavyKeysOutlastAMergeInEitherDirectionAndTheAddsAfterIt() {
    heavyKeys().forEach(store.openOrCreate("heavy", SPEC)::add);
    lightKeys(0).forEach(store.openOrCreate("light", SPEC)::add);
    store.merge("heavy first", List.of("heavy", "light"));
    store.merge("light first", List.of("light", "heavy"));
    for (String name : List.of("heavy first", "light first")) {
      TopK merged = store.open(name, TopK.class);
      assertReportsTheHeavyKeys(merged);
      lightKeys(LIGHT_KEYS).forEach(merged::add);
      assertReportsTheHeavyKeys(merged);
    }
  }

  @Tag("stress")
  @Test
  void aHundredOutlastTwentyMillionUnderDefaultSizing() {
    TopK top = store.topK("top", 100);
    List<String> heavy = IntStream.range(0, 100).mapToObj(i -> "heavy " + i).toList();
    IntStream.range(0, 300).forEach(round -> heavy.forEach(top::add));
    IntStream.range(0, 20_000_000).forEach(top::add);
    assertThat(top.top()).extracting(TopK.Entry::text).hasSameElementsAs(heavy);
  }

  private static void feed(Consumer<String> sink) {
    heavyKeys().forEach(sink);
    lightKeys(0).forEach(sink);
  }

  private static Stream<String> heavyKeys() {
    return Stream.generate(() -> HEAVY).limit(REPEATS).flatMap(List::stream);
  }

  private static Stream<String> lightKeys(int from) {
    return IntStream.range(from, from + LIGHT_KEYS).mapToObj(Integer::toString);
  }

  private static void assertReportsTheHeavyKeys(TopK top) {
    assertThat(top.top()).extracting(TopK.Entry::text).hasSameElementsAs(HEAVY);
  }
}
