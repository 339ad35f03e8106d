package io.sketchbook.internal.frequency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Internals;
import io.sketchbook.TopKSpec;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.offheap.Preemption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pauses or kills an offer before each of its memory accesses. All keys share one bucket. */
class CandidatesTest {
  private static final TopKLayout LAYOUT =
      Internals.layoutOf(TopKSpec.of(1).withCounters(1000, 1).withMaxKeyLength(32));
  private static final List<String> KEYS =
      IntStream.iterate(0, i -> i + 1)
          .mapToObj(i -> i + "-".repeat(i % 20))
          .filter(key -> bucketOf(key) == 0)
          .limit(20)
          .toList();

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 6})
  void nobodyIsEvictedWhileASlotIsFree(int tenants) {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 2, 2 + tenants, 1);
          scene.race(() -> offer(table, 0, 200), () -> offer(table, 1, 100));
          assertThat(keysIn(table)).hasSameElementsAs(KEYS.subList(0, 2 + tenants));
        });
  }

  @Test
  void aKeyThatHasJustGrownIsNotTakenForTheWeakest() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 1, 9, 1);
          scene.race(() -> offer(table, 0, 200), () -> offer(table, 1, 100));
          assertThat(keysIn(table)).hasSize(8).contains(KEYS.get(0), KEYS.get(1));
        });
  }

  @Test
  void aPausedWriterDoesNotWriteOverItsSuccessors() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 1, 9, 1);
          scene.race(() -> offer(table, 0, 50), () -> offerAll(table, 9, 17, 100));
          assertThat(keysIn(table)).hasSameElementsAs(KEYS.subList(9, 17));
        });
  }

  @Test
  void aReaderSeesOnlyWholeKeys() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 0, 8, 1);
          scene.race(
              () -> assertThat(keysIn(table)).isSubsetOf(KEYS), () -> offerAll(table, 8, 16, 100));
        });
  }

  @Test
  void theNextAdderFinishesWhatAKilledOneBeganAndNoSlotIsLost() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 1, 9, 1);
          scene.kill(() -> offer(table, 0, 50));
          assertThat(keysIn(table)).isSubsetOf(KEYS).containsAll(KEYS.subList(2, 9));
          offer(table, 0, 50);
          assertThat(keysIn(table)).hasSize(8).contains(KEYS.get(0));
          offerAll(table, 9, 17, 100);
          assertThat(keysIn(table)).hasSameElementsAs(KEYS.subList(9, 17));
        });
  }

  /** The counters know a count of 500 for key 1, whose slot still has the lowest level. */
  @Test
  void aKeyWhoseLevelHasFallenBehindIsNotEvictedByRacingAdders() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 1, 9, 1);
          count(table, 1, 500);
          scene.race(() -> offer(table, 0, 200), () -> offerAll(table, 9, 17, 100));
          assertThat(keysIn(table)).hasSize(8).contains(KEYS.get(0), KEYS.get(1));
        });
  }

  @Test
  void aKeyWhoseLevelHasFallenBehindOutlivesAKilledChallenger() {
    Preemption.atEveryStep(
        LAYOUT,
        scene -> {
          Leaders table = filled(scene, 1, 9, 1);
          count(table, 1, 500);
          scene.kill(() -> offer(table, 0, 50));
          offerAll(table, 9, 16, 100);
          assertThat(keysIn(table))
              .hasSize(8)
              .containsAll(KEYS.subList(9, 16))
              .contains(KEYS.get(1));
        });
  }

  private static void count(Leaders table, int key, long count) {
    table.rows.add(KeyHash.of(KEYS.get(key)), count);
  }

  private static long bucketOf(String key) {
    long salt = Remix.salt(0, Remix.CANDIDATES, 0);
    return Remix.below(Remix.of(KeyHash.of(key), salt, 0), LAYOUT.buckets());
  }

  private static Leaders filled(Preemption scene, int from, int to, long base) {
    Leaders table =
        new Leaders(
            scene,
            LAYOUT,
            new CountRows(
                scene,
                Header.LENGTH,
                LAYOUT.counts(),
                Remix.salt(LAYOUT.seed(), Remix.COUNT_ROWS, 0)));
    offerAll(table, from, to, base);
    return table;
  }

  private static void offerAll(Leaders table, int from, int to, long base) {
    IntStream.range(from, to).forEach(key -> offer(table, key, base + key));
  }

  private static void offer(Leaders table, int key, long estimate) {
    byte[] bytes = KEYS.get(key).getBytes(UTF_8);
    table.candidates.offer(KeyHash.of(bytes), estimate, bytes, 0, bytes.length);
  }

  private static List<String> keysIn(Leaders table) {
    return table.candidates.all().values().stream().map(key -> new String(key, UTF_8)).toList();
  }
}
