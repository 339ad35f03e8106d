package io.sketchbook.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class StateWordTest {
  @Property(seed = "1", tries = 300)
  void damageToOneByteOfACheckedWordShows(
      @ForAll long bits,
      @ForAll @IntRange(max = 7) int index,
      @ForAll @LongRange(min = 1, max = 255) long flips) {
    long word = CheckedWord.of(bits);
    assertThat(word & CheckedWord.VALUE_MASK).isEqualTo(bits & CheckedWord.VALUE_MASK);
    assertThat(CheckedWord.isIntact(word)).isTrue();
    assertThat(CheckedWord.isIntact(word ^ (flips << (8 * index)))).isFalse();
  }

  @Test
  void aWipedWordShows() {
    assertThat(CheckedWord.isIntact(0)).isFalse();
    assertThat(CheckedWord.isIntact(-1)).isFalse();
  }

  @Test
  void movesAreCountedAndWrapWithoutTouchingOtherBits() {
    long start = StateWord.grown(StateWord.with(CheckedWord.ZERO, StateWord.LOST_ADDS));
    long state = start;
    for (int move = 0; move < 1 << 16; move++) {
      assertThat(StateWord.notices(state)).isEqualTo(move);
      state = StateWord.announce(StateWord.announce(state, StateWord.MOVING), StateWord.SETTLED);
    }
    assertThat(state).isEqualTo(start);
  }

  @Test
  void aCopyKeepsItsFlagsAndGrowthButNotTheHistoryOfItsName() {
    long state = StateWord.grown(StateWord.with(CheckedWord.ZERO, StateWord.LONG_KEYS));
    long moved =
        StateWord.announce(StateWord.announce(state, StateWord.MOVING), StateWord.DELETING);
    assertThat(StateWord.announcement(moved)).isEqualTo(StateWord.DELETING);
    assertThat(StateWord.ofCopy(moved)).isEqualTo(state);
  }
}
