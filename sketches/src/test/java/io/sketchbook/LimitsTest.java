package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changing the maximum size and the overfill policy of a filter that is in use. */
class LimitsTest extends SpecimenFixture {
  private static final String NAME = Specimen.NAME;

  @Test
  void aFilterAtItsMaximumSizeTakesKeysAgainInEveryStoreOnceThatIsRaised() {
    ScalableBloomFilter filter =
        store.openOrCreate(NAME, ScalableBloomSpec.of(1000, 1e-9).withMaxSize(64 << 10));
    long refused = fillUntilRefused(filter, 0);
    assertThatThrownBy(() -> filter.add(refused)).hasMessageContaining("setMaxSize");
    try (SketchStore other = SketchStore.open(directory)) {
      other.open(NAME, MembershipFilter.class).setMaxSize(1 << 20);
    }
    assertThat(filter.spec().maxSize()).hasValue(1 << 20);
    long refusedAgain = fillUntilRefused(filter, refused);
    assertThat(refusedAgain).isGreaterThan(10 * refused);
    assertThat(filter.sizeInBytes()).isLessThanOrEqualTo(1 << 20);

    filter.setMaxSize(Long.MAX_VALUE);
    assertThat(filter.spec().maxSize()).isEmpty();
    assertThat(filter.add(refusedAgain)).isTrue();
    assertThat(Keys.found(filter, 0, refusedAgain)).isEqualTo(refusedAgain);
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOOM_WITH_CLAIMS", "COUNTING_BLOOM", "EXPIRING_BLOOM"})
  void overfillCanBeAllowedAndForbiddenAgain(Specimen specimen) {
    MembershipFilter filter = (MembershipFilter) store.openOrCreate(NAME, specimen.spec(5000));
    long refused = fillUntilRefused(filter, 0);
    filter.setAllowsOverfill(true);
    Keys.add(filter, refused, refused + 1000);
    filter.setAllowsOverfill(false);
    long absent =
        LongStream.iterate(1L << 40, key -> key + 1)
            .filter(key -> !filter.mightContain(key))
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(() -> filter.add(absent)).isInstanceOf(SketchFullException.class);
    assertThat(Keys.found(filter, 0, refused + 1000)).isEqualTo(refused + 1000);
  }

  @Test
  void theLimitsPassIntoAReopeningASnapshotAndAMergeIntoANewName() {
    store.bloom(NAME, 1000, 0.01).setAllowsOverfill(true);
    reopenStore();
    store.snapshot(NAME, scratch.resolve("backup"));
    store.restore("restored", scratch.resolve("backup"));
    store.merge("merged", List.of(NAME));
    for (String name : List.of(NAME, "restored", "merged")) {
      assertThat(
              store
                  .openOrCreate(name, BloomSpec.of(1000, 0.01).allowingOverfill())
                  .spec()
                  .allowsOverfill())
          .isTrue();
    }
  }

  @Test
  void aFileOfFormat1TakesNewLimitsAndKeepsItsKeys() throws IOException {
    MembershipFilter filter = (MembershipFilter) golden(Specimen.SCALABLE_BLOOM);
    filter.setMaxSize(1 << 20);
    reopenStore();
    ScalableBloomFilter reopened = store.open(NAME, ScalableBloomFilter.class);
    assertThat(reopened.spec().maxSize()).hasValue(1 << 20);
    Specimen.assertHolds(reopened, 0, Golden.KEYS);
  }

  @Test
  void limitsThatDoNotSuitAFilterAreRefusedWithTheReason() {
    ScalableBloomFilter scalable = store.scalableBloom("scalable", 1000, 1e-9);
    Keys.add(scalable, 0, 10_000);
    long size = scalable.sizeInBytes();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scalable.setMaxSize(size - 1))
        .withMessageContainingAll("'scalable'", "must be from " + size);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scalable.setAllowsOverfill(true))
        .withMessageContaining("never overfilled");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.bloom("fixed", 10, 0.1).setMaxSize(1 << 20))
        .withMessageContaining("only a filter that grows");
    try (SketchStore reader = SketchStore.openReadOnly(directory)) {
      assertThatThrownBy(() -> reader.open("scalable", MembershipFilter.class).setMaxSize(size))
          .isInstanceOf(UnsupportedOperationException.class);
    }
    assertThat(scalable.spec()).isEqualTo(ScalableBloomSpec.of(1000, 1e-9));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSetAtItsMaximumSizeTakesNewKeysOnceOthersAreRemovedOrExpired(boolean expired) {
    FingerprintSet set =
        store.openOrCreate(NAME, FingerprintSetSpec.of(Specimen.GENERATION).withMaxSize(600_000));
    long refused = fillUntilRefused(set, 0);
    if (expired) {
      beginNextGeneration();
      beginNextGeneration();
    } else {
      LongStream.range(0, refused).forEach(set::remove);
    }
    assertThat(Keys.add(set, refused, refused + 40_000)).isEqualTo(40_000);
    assertThat(Keys.found(set, 0, refused + 40_000)).isEqualTo(40_000);
    assertThat(set.sizeInBytes()).isLessThanOrEqualTo(600_000);
  }

  @Tag("slow")
  @Test
  void aSetsMaximumSizeOutlastsItsRebuildsAndMustSuitIt() {
    FingerprintSet set = store.fingerprintSet(NAME);
    set.setMaxSize(2_200_000);
    long refused = fillUntilRefused(set, 0);
    reopenStore();
    FingerprintSet reopened = store.fingerprintSet(NAME);
    assertThat(reopened.sizeInBytes()).isBetween(2_000_000L, 2_200_000L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reopened.setMaxSize(1_000_000))
        .withMessageContaining("must be from " + reopened.sizeInBytes());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reopened.setAllowsOverfill(true))
        .withMessageContaining("never overfilled");
    assertThat(reopened.spec().maxSize()).hasValue(2_200_000);
    assertThat(Keys.found(reopened, 0, refused + 1)).isEqualTo(refused);
  }

  @Test
  void damageToAnyByteOfTheLimitsWordIsAFormatError() throws IOException {
    store.bloom(NAME, 1000, 0.01).setAllowsOverfill(true);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      long damage = 0x10L << shift;
      editHeader(NAME, Header.LIMITS_OFFSET, word -> word ^ damage);
      assertThatThrownBy(() -> store.verify(NAME))
          .isInstanceOf(SketchFormatException.class)
          .hasMessageContaining("limits word");
      editHeader(NAME, Header.LIMITS_OFFSET, word -> word ^ damage);
    }
  }

  static long fillUntilRefused(MembershipFilter filter, long from) {
    for (long key = from; key < from + 1_000_000; key++) {
      try {
        filter.add(key);
      } catch (SketchFullException e) {
        return key;
      }
    }
    throw new AssertionError(filter + " refused no key");
  }
}
