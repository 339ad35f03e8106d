package io.sketchbook.internal.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a sketch may have lost adds. A reboot is simulated by changing the boot in its mark. */
@Tag("slow")
class WriterLeaseTest extends StoreFixture {
  private static final String NAME = "filter";
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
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
    try (BloomFilter next = store.openOrCreate(NAME, SPEC)) {
      next.add(-1);
    }
    reboot();
    assertThat(mayHaveLostAdds()).isFalse();
  }

  @Test
  void aStoreThatAddedNothingClearsTheMarkOfAKilledWriterButNotOfALivingOne() throws Exception {
    ChildJvm writer = startWriter();
    try (writer) {
      store.openOrCreate(NAME, SPEC);
      reopenStore();
      assertThat(mark()).isNotEqualTo(CheckedWord.ZERO);
    }
    store.openOrCreate(NAME, SPEC);
    reopenStore();
    assertThat(mark()).isEqualTo(CheckedWord.ZERO);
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
    staying.add(1);
    try (SketchStore other = SketchStore.open(directory)) {
      other.openOrCreate(NAME, SPEC).add(2);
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

  @Test
  void aProgramThatExitsWithoutClosingRaisesNoAlarm() throws Exception {
    try (ChildJvm writer = startWriter()) {
      writer.send("exit");
      writer.finish();
    }
    reboot();

    assertThat(mayHaveLostAdds()).isFalse();
  }

  @Test
  void aProgramsOwnShutdownHookCanStillAddAndClose() throws Exception {
    try (ChildJvm writer = ChildJvm.start(ChildJvm.mapping(1), LateWriter.class, directory)) {
      assertThat(writer.finish()).containsExactly("closed");
    }
    reboot();

    assertThat(mayHaveLostAdds()).isFalse();
    assertThat(store.openOrCreate(NAME, SPEC).mightContain(2)).isTrue();
  }

  @Test
  void aLivingWriterWithAnotherBootIdRaisesNoAlarmAndNeitherDoesItsMarkOnceItHasLeft()
      throws Exception {
    try (ChildJvm writer = startWriterInContainer("mount --bind \"$0\" " + BOOT_ID)) {
      assertThat(mayHaveLostAdds()).isFalse();
      assertThat(store.openOrCreate(NAME, SPEC).mayHaveLostAdds()).isFalse();
      writer.send("exit");
      writer.finish();
    }
    assertThat(mayHaveLostAdds()).isFalse();

    reopenStore();
    assertThat(mark()).isEqualTo(CheckedWord.ZERO);
    assertThat(mayHaveLostAdds()).isFalse();
  }

  @Test
  void aWriterThatCannotReadTheBootIdRaisesNoAlarmWhileItLives() throws Exception {
    try (ChildJvm writer = startWriterInContainer("mount -t tmpfs none " + BOOT_ID.getParent())) {
      store.close();
      assertThat(mayHaveLostAdds()).isFalse();
      writer.kill();
    }

    assertThat(mayHaveLostAdds()).as("after what cannot be told from a power loss").isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void dismissingClearsTheAlarmForGood(boolean writtenSince) throws Exception {
    startWriter().close();
    reboot();
    if (writtenSince) {
      store.openOrCreate(NAME, SPEC).add(2);
    }

    assertThat(store.dismissLostAdds(NAME)).isTrue();

    assertThat(mayHaveLostAdds()).isFalse();
    assertThat(store.dismissLostAdds(NAME)).isFalse();
    reopenStore();
    assertThat(store.openOrCreate(NAME, SPEC).mayHaveLostAdds()).isFalse();
  }

  private ChildJvm startWriterInContainer(String setUp) throws IOException {
    Commands.runOrSkip(List.of("unshare", "--mount", "true"));
    Path otherId = Files.writeString(scratch.resolve("id"), "01234567-89ab-cdef-0123-456789abcdef");
    List<String> container =
        List.of("unshare", "--mount", "sh", "-c", setUp + " && exec \"$@\"", otherId.toString());
    ChildJvm writer = ChildJvm.startUnder(container, Writer.class, directory);
    writer.expect("ready");
    return writer;
  }

  private long mark() throws IOException {
    return editHeader(NAME, Header.WRITER_MARK_OFFSET, mark -> mark);
  }

  private void reboot() throws IOException {
    reboot(NAME);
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

  /** Adds from a shutdown hook, well after the library's own has run. */
  static final class LateWriter {
    public static void main(String[] args) {
      SketchStore store = SketchStore.open(Path.of(args[0]));
      BloomFilter filter = store.openOrCreate(NAME, SPEC);
      filter.add(1);
      Runnable hook =
          () -> {
            LockSupport.parkNanos(200_000_000);
            filter.add(2);
            store.close();
            System.out.println("closed");
          };
      Runtime.getRuntime().addShutdownHook(new Thread(hook));
    }
  }
}
