package io.sketchbook.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process adds the keys from 0 to 1,000, and stands still while the set's files come and go. */
@Tag("slow")
class SleepingCallerTest extends StoreFixture {
  private static final String NAME = "set";
  private static final long KEYS = 1000;

  @Test
  void aBatchThatSleepsThroughTwoRebuildsKeepsItsWins() throws Exception {
    aCallerThatSleepsThroughTwoRebuildsKeepsItsWins("add", KillPoint.BEFORE_THE_300TH_CAS, 600);
  }

  @Tag("stress")
  @ParameterizedTest
  @CsvSource({
    "addEach, BEFORE_THE_300TH_CAS, 600",
    "addEach, BEFORE_THE_300TH_UPDATE_IS_CONFIRMED, 600",
    "add, BEFORE_AN_UPDATE_IS_CONFIRMED, 1000"
  })
  void aCallerThatSleepsThroughTwoRebuildsKeepsItsWins(String call, KillPoint point, long wins)
      throws Exception {
    store.fingerprintSet(NAME);
    try (HaltedPuppet sleeper = HaltedPuppet.at(point, directory, NAME, call + " 0 " + KEYS)) {
      FingerprintSet set = rebuildTwice();
      assertThat(Keys.add(set, 0, 200)).isZero();
      assertThat(Keys.add(set, 600, KEYS)).isEqualTo(KEYS - wins);

      assertThat(MidRebuildFixture.finish(sleeper)).isEqualTo(Long.toString(wins));
      assertThat(Keys.found(set, 0, KEYS)).isEqualTo(KEYS);
    }
  }

  /** Single adds that had returned before went with the old set. */
  @Tag("stress")
  @ParameterizedTest
  @CsvSource({
    "addEach, BEFORE_THE_300TH_UPDATE_IS_CONFIRMED, 299",
    "add, BEFORE_THE_300TH_CAS, 0",
    "add, BEFORE_AN_UPDATE_IS_CONFIRMED, 0"
  })
  void aCallThatSleepsThroughRebuildsAndAReplaceLandsInTheReplacement(
      String call, KillPoint point, long returned) throws Exception {
    store.fingerprintSet(NAME);
    try (HaltedPuppet sleeper = HaltedPuppet.at(point, directory, NAME, call + " 0 " + KEYS)) {
      FingerprintSet set = rebuildTwice();
      store.fingerprintSet("staged");
      store.replace(NAME, "staged");

      assertThat(MidRebuildFixture.finish(sleeper)).isEqualTo(Long.toString(KEYS));
      assertThat(Keys.found(set, returned, KEYS)).isEqualTo(KEYS - returned);
      assertThat(set.approximateCount()).isEqualTo(KEYS - returned);
    }
  }

  private FingerprintSet rebuildTwice() throws IOException {
    for (long end : new long[] {70_000, 140_000}) {
      long before = store.fingerprintSet(NAME).sizeInBytes();
      Keys.add(store.fingerprintSet(NAME), KEYS, end);
      reopenStore();
      assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
      assertThat(store.fingerprintSet(NAME).sizeInBytes()).isGreaterThan(before);
    }
    return store.fingerprintSet(NAME);
  }
}
