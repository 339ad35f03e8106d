package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.format.CheckedWord;
import io.sketchbook.format.Header;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Whether a sketch may have lost adds. A reboot is simulated by changing the boot in its mark. */
class WriterLeaseTest extends StoreFixture {
  private static final String NAME = "filter";
  private static final BloomSpec SPEC = BloomSpec.of(1000, 0.01);

  @Test
  void aSketchThatWasClosedBeforeTheRebootLostNothing() throws IOException {
    store.openOrCreate(NAME, SPEC).add(1);
    reopenStore();
    reboot();
    assertThat(mayHaveLostAdds()).isFalse();
  }

  @Test
  void aKillAloneLosesNothingAndTheNextWriterClearsItsMark() throws Exception {
    startWriter().close();
    assertThat(mayHaveLostAdds()).isFalse();
    store.openOrCreate(NAME, SPEC).close();
    reboot();
    assertThat(mayHaveLostAdds()).isFalse();
  }

  @Test
  void aRebootUnderAWriterIsRememberedForGoodAndPassedOnByMerges() throws Exception {
    startWriter().close();
    reboot();
    assertThat(mayHaveLostAdds()).isTrue();

    BloomFilter reopened = store.openOrCreate(NAME, SPEC);
    assertThat(reopened.mightContain(1)).isTrue();
    BloomFilter union = store.openOrCreate("union", SPEC);
    assertThat(union.mayHaveLostAdds()).isFalse();
    union.merge(reopened);
    assertThat(union.mayHaveLostAdds()).isTrue();
    reopenStore();
    assertThat(mayHaveLostAdds()).isTrue();
  }

  @Test
  void aWriterThatLeavesKeepsTheMarkOfAnotherProcess() throws Exception {
    try (ChildJvm writer = startWriter()) {
      store.openOrCreate(NAME, SPEC).close();
      writer.kill();
    }
    reboot();
    assertThat(mayHaveLostAdds()).isTrue();
  }

  @Test
  void onlyTheLastStoreOfAJvmToLeaveClearsTheMark() throws IOException {
    BloomFilter staying = store.openOrCreate(NAME, SPEC);
    try (SketchStore other = SketchStore.open(directory)) {
      other.openOrCreate(NAME, SPEC);
    }
    assertThat(mark()).isNotEqualTo(CheckedWord.ZERO);
    staying.close();
    assertThat(mark()).isEqualTo(CheckedWord.ZERO);
  }

  @Test
  void aReaderLeavesNoMark() throws IOException {
    store.openOrCreate(NAME, SPEC).close();
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      readOnly.openOrCreate(NAME, SPEC);
      assertThat(mark()).isEqualTo(CheckedWord.ZERO);
    }
  }

  private long mark() throws IOException {
    return editHeader(NAME, Header.WRITER_MARK_OFFSET, mark -> mark);
  }

  private void reboot() throws IOException {
    editHeader(
        NAME,
        Header.WRITER_MARK_OFFSET,
        mark -> mark == CheckedWord.ZERO ? mark : CheckedWord.of(mark ^ 2));
  }

  private boolean mayHaveLostAdds() {
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      return readOnly.open(NAME, Sketch.class).mayHaveLostAdds();
    }
  }

  private ChildJvm startWriter() throws IOException {
    ChildJvm writer = ChildJvm.start(ChildJvm.mapping(0), Writer.class, directory);
    writer.expect("ready");
    return writer;
  }

  static final class Writer {
    public static void main(String[] args) throws IOException {
      SketchStore.open(Path.of(args[0])).openOrCreate(NAME, SPEC).add(1);
      ChildJvm.awaitGo();
    }
  }
}
