package io.sketchbook.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchFullException;
import io.sketchbook.contract.OverfullContract;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Does what the message of each {@link SketchFullException} says. */
class RefusalsTest extends StoreFixture {
  static List<Arguments> rebuilds() {
    Duration window = Duration.ofDays(3650);
    return List.of(
        arguments(BloomSpec.of(1000, 1e-9), "a larger capacity", BloomSpec.of(4000, 1e-9)),
        arguments(
            CountingBloomSpec.of(1000, 1e-9),
            "a larger capacity",
            CountingBloomSpec.of(4000, 1e-9)),
        arguments(
            ExpiringBloomSpec.of(1000, 1e-9, window),
            "a larger capacity",
            ExpiringBloomSpec.of(4000, 1e-9, window)),
        arguments(
            ScalableBloomSpec.of(1000, 1e-15), "a higher rate", ScalableBloomSpec.of(1000, 1e-12)));
  }

  @ParameterizedTest
  @MethodSource("rebuilds")
  void aRebuiltFilterHoldsTheKeysThatWereAddedAgainAndTakesMore(
      FilterSpec<?> full, String change, FilterSpec<?> changed) {
    MembershipFilter filter = store.openOrCreate("seen", full);
    long refused = OverfullContract.fillUntilRefused(filter, 0);
    assertThatThrownBy(() -> filter.add(refused))
        .hasMessageContainingAll(
            "create another " + changed.kind() + " with " + change,
            "add the keys to it again",
            "replace this one",
            "keys that are not added again are forgotten");

    Keys.add(store.openOrCreate("staged", changed), 1, refused);
    store.replace("seen", "staged");

    assertThat(filter.mightContain(0)).isFalse();
    assertThat(Keys.found(filter, 1, refused)).isEqualTo(refused - 1);
    assertThat(Keys.add(filter, refused, 2 * refused)).isEqualTo(refused);
  }

  static List<Arguments> merges() {
    return rebuilds().subList(0, 2);
  }

  @ParameterizedTest
  @MethodSource("merges")
  void filtersTooFullToMergeKeepTheirKeysAndALargerOneTakesAll(
      FilterSpec<?> spec, String change, FilterSpec<?> changed) {
    MembershipFilter first = store.openOrCreate("first", spec);
    MembershipFilter second = store.openOrCreate("second", spec);
    Keys.add(first, 0, 1000);
    Keys.add(second, 1000, 2000);
    for (String target : List.of("first", "union")) {
      List<String> sources = target.equals("first") ? List.of("second") : store.names();
      assertThatThrownBy(() -> store.merge(target, sources))
          .isInstanceOf(SketchFullException.class)
          .hasMessageContainingAll(
              "cannot merge 'second'", "keep the filters apart", "a new filter with " + change);
    }
    assertThat(LongStream.range(0, 2000))
        .allMatch(key -> first.mightContain(key) != second.mightContain(key));
    assertThat(Keys.add(store.openOrCreate("union", changed), 0, 2000)).isEqualTo(2000);
  }
}
