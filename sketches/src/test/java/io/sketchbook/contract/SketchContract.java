package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What holds for every kind of sketch: its file, its handles and their life. A kind supplies two
 * specs, one way to write and one way to read.
 */
public abstract class SketchContract<S extends Sketch> extends StoreFixture {
  private static final String NAME = "subject";
  private static final int STEPS = 20;

  private final SketchSpec<? extends S> spec;
  private final SketchSpec<? extends S> otherSpec;

  /** Takes two small specs of the kind that cannot open each other's files. */
  public SketchContract(SketchSpec<? extends S> spec, SketchSpec<? extends S> otherSpec) {
    this.spec = spec;
    this.otherSpec = otherSpec;
  }

  /** Makes update number 0 to 19. Threads may call it at once, and repeat a step without end. */
  public abstract void write(S sketch, int step);

  /** Returns query results, to compare by equality, that the 20 updates together change. */
  public abstract Object read(S sketch);

  /** Returns the calls that promise to make updates durable. */
  public List<ThrowingCallable> callsThatReachTheDisk(S sketch) {
    return List.of(sketch::sync, sketch::close);
  }

  /** Returns how often to close or delete the sketch under busy threads. */
  public int racingRounds() {
    return 10;
  }

  @Test
  void aNewSketchIsOneFileOfThePlannedSize() throws IOException {
    S sketch = open(store);
    assertThat(sketch.name()).isEqualTo(NAME);
    assertThat(sketch.spec()).isEqualTo(spec).hasSameHashCodeAs(spec).isNotEqualTo(otherSpec);
    assertThat(sketch.sizeInBytes()).isEqualTo(spec.sizeInBytes()).isEqualTo(Files.size(file()));
    assertThat(filesIn(directory)).containsExactly(file());
  }

  @Test
  void aSpecSurvivesSerialization() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(spec);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(spec);
  }

  @Test
  void updatesSurviveReopeningAndCopyingTheFile() throws IOException {
    Object written = writeAll(open(store));
    reopenStore();
    Files.copy(file(), fileOf("copy"));
    assertThat(read(open(store))).isEqualTo(written);
    assertThat(read(store.openOrCreate("copy", spec))).isEqualTo(written);
    assertThat(store.open(NAME, Sketch.class).spec()).isEqualTo(spec);
  }

  @Test
  void otherParametersAreRefusedShowingBoth() {
    S sketch = open(store);
    Object written = writeAll(sketch);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.openOrCreate(NAME, otherSpec))
        .withMessageContainingAll(file().toString(), spec.toString(), otherSpec.toString());
    assertThat(read(sketch)).isEqualTo(written);
  }

  @Test
  void aReadOnlyStoreSeesUpdatesAndChangesNothing() throws IOException {
    S writer = open(store);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      S reader = open(readOnly);
      Object written = writeAll(writer);
      writer.close();
      byte[] before = Files.readAllBytes(file());
      assertThat(read(reader)).isEqualTo(written);
      assertThat(List.<ThrowingCallable>of(() -> write(reader, 0), () -> readOnly.delete(NAME)))
          .allSatisfy(
              call ->
                  assertThatThrownBy(call)
                      .isInstanceOf(UnsupportedOperationException.class)
                      .hasMessageContaining("reading only"));
      assertThatThrownBy(() -> readOnly.openOrCreate("new", spec))
          .isInstanceOf(NoSuchSketchException.class);
      reader.sync();
      reader.close();
      assertThat(Files.readAllBytes(file())).isEqualTo(before);
    }
  }

  @Test
  void closingAHandleEndsOnlyThatHandle() {
    S closed = open(store);
    S other = open(store);
    closed.close();
    closed.close();
    assertThat(callsOn(closed)).allSatisfy(call -> assertClosed(catchThrowable(call)));
    assertThat(writeAll(other)).isEqualTo(read(open(store)));
  }

  @Test
  void closingTheStoreEndsItsHandles() {
    S sketch = open(store);
    store.close();
    assertThat(callsOn(sketch)).allSatisfy(call -> assertClosed(catchThrowable(call)));
    assertClosed(catchThrowable(() -> open(store)));
    sketch.close();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingDuringUseGivesOnlyTheDocumentedException(boolean wholeStore) throws Exception {
    for (int round = 0; round < racingRounds(); round++) {
      reopenStore();
      S sketch = open(store);
      assertThat(
              Threads.failuresOf(
                  thread -> use(sketch, thread), wholeStore ? store::close : sketch::close))
          .hasSize(4)
          .allSatisfy(this::assertClosed);
    }
  }

  @Test
  void handlesOfADeletedSketchAreToldEvenIfItsNameIsTakenAgain() {
    S sketch = open(store);
    try (SketchStore other = SketchStore.open(directory);
        SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      S reader = open(readOnly);
      S deleters = open(other);
      assertThat(other.delete(NAME)).isTrue();
      assertThat(other.delete(NAME)).isFalse();
      S successor = other.openOrCreate(NAME, otherSpec);
      Object empty = read(successor);
      assertThat(callsOn(sketch)).allSatisfy(call -> assertDeleted(catchThrowable(call)));
      assertThat(callsOn(deleters)).allSatisfy(call -> assertDeleted(catchThrowable(call)));
      assertDeleted(catchThrowable(() -> read(reader)));
      sketch.close();
      assertThat(read(store.openOrCreate(NAME, otherSpec))).isEqualTo(empty);
    }
  }

  @Tag("slow")
  @Test
  void deletingDuringUseGivesOnlyTheDocumentedException() throws Exception {
    for (int round = 0; round < racingRounds(); round++) {
      S sketch = open(store);
      assertThat(Threads.failuresOf(thread -> use(sketch, thread), () -> store.delete(NAME)))
          .hasSize(4)
          .allSatisfy(this::assertDeleted);
    }
  }

  @Test
  void aDeleterThatDiedAfterItsAnnouncementHarmsNobody() throws IOException {
    S writer = open(store);
    Object written = writeAll(writer);
    long settled =
        editHeader(
            NAME, Header.STATE_OFFSET, state -> StateWord.announce(state, StateWord.DELETING));
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      assertThat(read(open(readOnly))).isEqualTo(written);
    }
    assertThat(read(writer)).isEqualTo(written);
    assertThat(editHeader(NAME, Header.STATE_OFFSET, state -> state)).isEqualTo(settled);
  }

  @Test
  void aFileRemovedBehindTheStoresBackIsReportedByCallsThatReachTheDisk() throws IOException {
    S sketch = open(store);
    write(sketch, 1);
    Files.delete(file());
    assertThat(callsThatReachTheDisk(sketch))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(NoSuchSketchException.class)
                    .hasMessageContaining(file().toString()));
  }

  @Test
  void damageToAnyHeaderByteIsRefused() throws IOException {
    Object written = writeAndClose();
    try (RandomAccessFile file = new RandomAccessFile(file().toFile(), "rw")) {
      for (int offset = 0; offset < Header.LENGTH; offset++) {
        int flips = 1 << (offset % 7);
        flip(file, offset, flips);
        assertDamaged(catchThrowable(() -> open(store)));
        flip(file, offset, flips);
      }
    }
    assertThat(read(open(store))).isEqualTo(written);
  }

  @Test
  void aTruncatedFileIsRefusedLeftAloneAndCanBeDeleted() throws IOException {
    for (long length :
        new long[] {0, 6, Header.LENGTH - 1, Header.LENGTH, spec.sizeInBytes() - 1}) {
      open(store).close();
      try (RandomAccessFile file = new RandomAccessFile(file().toFile(), "rw")) {
        file.setLength(length);
      }
      assertDamaged(catchThrowable(() -> open(store)));
      assertThat(file()).hasSize(length);
      assertThat(store.delete(NAME)).isTrue();
    }
  }

  @Test
  void damageToTheStateOfAnOpenSketchFailsItsCalls() throws IOException {
    S sketch = open(store);
    editHeader(NAME, Header.STATE_OFFSET, state -> 0);
    assertThat(callsOn(sketch)).allSatisfy(call -> assertDamaged(catchThrowable(call)));
    assertThat(store.delete(NAME)).isTrue();
  }

  @Test
  void aStoreThatHadADamagedSketchOpenFindsItOnceAnotherHasRebuiltIt() throws IOException {
    open(store);
    editHeader(NAME, Header.STATE_OFFSET, state -> 0);
    try (SketchStore other = SketchStore.open(directory)) {
      other.delete(NAME);
      assertThat(writeAll(open(other))).isEqualTo(read(open(store)));
    }
  }

  @Test
  void anInterruptedThreadDoesEverythingAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    try {
      Object written = writeAndClose();
      reopenStore();
      assertThat(read(open(store))).isEqualTo(written);
      assertThat(store.delete(NAME)).isTrue();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aHandleOutlivesTheEvictionOfItsMapping() {
    try (SketchStore narrow = SketchStore.builder(directory).maxMappedSketches(1).open()) {
      S sketch = open(narrow);
      for (int step = 0; step < STEPS; step++) {
        narrow.openOrCreate("rival", spec);
        write(sketch, step);
      }
      assertThat(read(open(store))).isEqualTo(writeAll(store.openOrCreate("twin", spec)));
    }
  }

  private S open(SketchStore from) {
    return from.openOrCreate(NAME, spec);
  }

  private Path file() {
    return fileOf(NAME);
  }

  private Object writeAll(S sketch) {
    Object before = read(sketch);
    for (int step = 0; step < STEPS; step++) {
      write(sketch, step);
    }
    Object after = read(sketch);
    assertThat(after).isNotEqualTo(before);
    return after;
  }

  private Object writeAndClose() {
    try (S sketch = open(store)) {
      return writeAll(sketch);
    }
  }

  private void use(S sketch, int step) {
    write(sketch, step);
    read(sketch);
  }

  private List<ThrowingCallable> callsOn(S sketch) {
    return List.of(
        () -> write(sketch, 0),
        () -> read(sketch),
        sketch::sync,
        sketch::sizeInBytes,
        sketch::spec,
        sketch::mayHaveLostAdds);
  }

  private void assertClosed(Throwable failure) {
    assertThat(failure)
        .isExactlyInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(directory.toString(), "closed");
  }

  private void assertDeleted(Throwable failure) {
    assertThat(failure)
        .isInstanceOf(NoSuchSketchException.class)
        .hasMessageContainingAll(file().toString(), "deleted");
  }

  private void assertDamaged(Throwable failure) {
    assertThat(failure)
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContaining(file().toString());
  }

  private static void flip(RandomAccessFile file, int offset, int flips) throws IOException {
    file.seek(offset);
    int original = file.read();
    file.seek(offset);
    file.write(original ^ flips);
  }
}
