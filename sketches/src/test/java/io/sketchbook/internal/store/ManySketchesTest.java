package io.sketchbook.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.HyperLogLog;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A store with a HyperLogLog for each page. */
@Tag("slow")
class ManySketchesTest extends StoreFixture {
  @Test
  void hundredsOfSketchesAreCreatedListedUnitedAndDeletedByPrefix() throws Exception {
    exercise(300);
  }

  @Test
  @Tag("stress")
  void tenThousandSketchesAreCreatedListedUnitedAndDeletedByPrefix() throws Exception {
    exercise(10_000);
  }

  @Test
  void askingByNameAgainMapsNothingAndMakesLittleGarbage() throws IOException {
    store.hyperLogLog("page");
    long mappings = ThisProcess.mappingsIn(directory);
    assertThat(ThisProcess.steadyAllocation(n -> store.hyperLogLog("page").add(n)) / 2000)
        .as("bytes a request")
        .isLessThan(2000);
    assertThat(ThisProcess.mappingsIn(directory)).isEqualTo(mappings);
  }

  @Test
  void whatAnotherStoreDeletesIsUnmappedUnasked() throws Exception {
    store.hyperLogLog("yesterday").add(1);
    try (SketchStore other = SketchStore.open(directory)) {
      other.delete("yesterday");
    }
    ThisProcess.awaitMappingsIn(directory, 0);
  }

  @Test
  void anEmptyPrefixDeletesNothing() {
    store.hyperLogLog("page");
    assertThatIllegalArgumentException().isThrownBy(() -> store.deleteAll(""));
    assertThat(store.names()).containsExactly("page");
  }

  private void exercise(int pages) throws Exception {
    int mapped = pages / 10;
    store.close();
    store = SketchStore.builder(directory).maxMappedSketches(mapped).open();
    store.hyperLogLog("pages").add(-1);
    HyperLogLog first = store.hyperLogLog("page/0");
    for (int page = 0; page < pages; page++) {
      Keys.add(store.hyperLogLog("page/" + page), page * 10L, page * 10L + 20);
    }
    assertThat(store.names("page/")).hasSize(pages).isSorted();
    assertThat(store.estimateUnion(store.names("page/")))
        .isCloseTo(pages * 10L + 10, withinPercentage(2));
    assertThat(first.estimate()).isEqualTo(20);
    ThisProcess.awaitMappingsIn(directory, mapped + 1);
    assertThat(ThisProcess.descriptorsIn(directory)).isLessThan(5);

    assertThat(store.deleteAll("page/")).isEqualTo(pages);
    assertThat(store.deleteAll("page/")).isZero();
    assertThat(filesIn(directory)).containsExactly(fileOf("pages"));
    assertThatThrownBy(first::estimate).isInstanceOf(NoSuchSketchException.class);
  }
}
