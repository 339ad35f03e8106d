package io.sketchbook.internal.file;

import static io.sketchbook.format.internal.StateWord.CROWDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.Internals;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnownStateTest extends StoreFixture {
  private static final String NAME = "filter";

  /** Adds would otherwise measure the load for good, or never again. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAddCatchesUpWithAFlagThatChangedAndChangedBack(boolean isCrowded) throws IOException {
    BloomFilter filter = store.bloom(NAME, 1000, 0.01);
    filter.add(1);
    setCrowded(isCrowded);
    filter.add(1);

    setCrowded(!isCrowded);
    filter.mightContain(1);
    setCrowded(isCrowded);
    filter.add(1);

    assertThat(StateWord.has(Internals.kernelOf(filter).host.knownState(), CROWDED))
        .isEqualTo(isCrowded);
  }

  private void setCrowded(boolean isCrowded) throws IOException {
    editHeader(
        NAME,
        Header.STATE_OFFSET,
        state -> isCrowded ? StateWord.with(state, CROWDED) : StateWord.without(state, CROWDED));
  }
}
