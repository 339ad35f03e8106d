package io.sketchbook.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomSpec;
import io.sketchbook.TopKSpec;
import org.junit.jupiter.api.Test;

class BuildPlanTest {
  private static final BloomSpec SMALL = BloomSpec.of(1_000_000, 0.01);
  private static final BloomSpec LARGE = BloomSpec.of(1_000_000_000, 0.01);

  @Test
  void thereAreNoMorePartialsThanSlotsOrPartitions() {
    assertThat(BuildPlan.of(SMALL, 5000, 400)).isEqualTo(new BuildPlan(400, false));
    assertThat(BuildPlan.of(LARGE, 3, 400)).isEqualTo(new BuildPlan(3, false));
  }

  @Test
  void theBuildersOfALargeFilterOnALargeClusterAreSentHashes() {
    assertThat(BuildPlan.of(LARGE, 5000, 400)).isEqualTo(new BuildPlan(16, true));
  }

  @Test
  void theBuildersOfATopKAreNeverSentHashes() {
    TopKSpec large = TopKSpec.of(10).withCounters(1 << 26, 4);
    assertThat(BuildPlan.of(large, 5000, 400).shufflesHashes()).isFalse();
  }
}
