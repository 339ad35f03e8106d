package io.sketchbook.offheap;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each mapping must do. */
abstract class WordsContract {
  private static final int SIZE = 8192;

  private final Mapping mapping;
  private Path path;

  WordsContract(Mapping mapping) {
    this.mapping = mapping;
  }

  @BeforeEach
  void createFile(@TempDir Path directory) throws IOException {
    path = Files.write(directory.resolve("words"), new byte[SIZE]);
  }

  @Test
  void wordsAreLittleEndianAtTheirOffsetInTheFile() throws IOException {
    try (Words words = map(true, 4104, 16)) {
      words.setPlain(8, 0x0807060504030201L);
      assertThat(words.byteSize()).isEqualTo(16);
    }
    assertThat(Arrays.copyOfRange(Files.readAllBytes(path), 4111, 4121))
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 0);
  }

  @Test
  void atomicUpdatesReportWhatTheyFound() throws IOException {
    try (Words words = map(true, 0, SIZE)) {
      assertThat(words.compareAndSet(8, 1, 5)).isFalse();
      assertThat(words.compareAndSet(8, 0, 5)).isTrue();
      assertThat(words.getAndAdd(8, -7)).isEqualTo(5);
      assertThat(words.getVolatile(8)).isEqualTo(-2);
      assertThat(words.getPlain(8)).isEqualTo(-2);
    }
  }

  @Test
  void noUpdateIsLostBetweenThisMappingAndTheDefaultOne() throws Exception {
    try (WordFile file = WordFile.open(path, true);
        Words theirs = file.map(0, SIZE, true);
        Words ours = map(true, 0, SIZE)) {
      Threads.run(
          4,
          thread -> {
            Words words = thread % 2 == 0 ? ours : theirs;
            for (int i = 0; i < 100_000; i++) {
              words.getAndAdd(0, 1);
              long seen;
              do {
                seen = words.getVolatile(0);
              } while (!words.compareAndSet(0, seen, seen + 1));
            }
          });
      assertThat(ours.getVolatile(0)).isEqualTo(800_000);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {-8, SIZE - 4, SIZE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE - 7})
  void refusesAnOffsetOutsideTheRange(long offset) throws IOException {
    try (Words words = map(true, 0, SIZE)) {
      assertThat(calls(words, offset))
          .allSatisfy(
              call -> assertThatThrownBy(call).isInstanceOf(IndexOutOfBoundsException.class));
    }
    assertThat(Files.readAllBytes(path)).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 4, 60})
  void refusesAMisalignedOffsetWhereItCouldTearAnUpdate(long offset) throws IOException {
    try (Words words = map(true, 0, SIZE)) {
      assertThat(writes(words, offset))
          .allSatisfy(
              call -> assertThatThrownBy(call).isInstanceOf(IndexOutOfBoundsException.class));
      assertThatThrownBy(() -> words.getVolatile(offset))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 8200", "8192, 8", "-8, 16", "0, 0", "4, 8", "0, 12", "8, 9223372036854775800"})
  void refusesToMapOutsideTheFileAndNeverResizesIt(long offset, long length) {
    assertThatIOException()
        .isThrownBy(() -> map(true, offset, length))
        .withMessageContaining("cannot map " + length);
    assertThat(path).hasSize(SIZE);
  }

  @Test
  void wordsOnBothSidesOf2And4GiBSurviveReopening() throws IOException {
    long length = (1L << 32) + SIZE;
    long[] offsets = {0, (1L << 31) - 8, 1L << 31, (1L << 32) - 8, 1L << 32, length - 8};
    try (RandomAccessFile sparse = new RandomAccessFile(path.toFile(), "rw")) {
      sparse.setLength(length);
    }
    try (Words words = map(true, 0, length)) {
      for (long offset : offsets) {
        assertThat(words.compareAndSet(offset, 0, ~offset)).isTrue();
      }
    }
    for (long offset : offsets) {
      try (Words word = map(false, offset, 8)) {
        assertThat(word.getVolatile(0)).isEqualTo(~offset);
      }
    }
  }

  @Test
  void readOnlyWordsSeeWritesAndRefuseToMakeAny() throws IOException {
    try (Words reader = map(false, 0, SIZE);
        Words writer = map(true, 0, SIZE)) {
      writer.setPlain(0, 42);
      assertThat(writes(reader, 0))
          .allSatisfy(
              call ->
                  assertThatThrownBy(call)
                      .isInstanceOf(UnsupportedOperationException.class)
                      .hasMessageContaining(path.toString()));
      assertThat(reader.getVolatile(0)).isEqualTo(42);
    }
  }

  @Test
  void everyCallFailsAfterClose() throws IOException {
    Words words = map(true, 0, SIZE);
    words.close();
    words.close();
    assertThat(calls(words, 0))
        .allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(UnmappedException.class));
  }

  @Test
  void anInterruptFailsNoCallAndStaysSet() throws IOException {
    Thread.currentThread().interrupt();
    try {
      growWriteAndMap(1);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void interruptsDuringCallsFailNone() throws Exception {
    Thread worker = Thread.currentThread();
    AtomicBoolean done = new AtomicBoolean();
    Thread interrupter =
        new Thread(
            () -> {
              // Ever more slowly, so that even a slow disk finishes a sync between two.
              for (long pause = 50_000; !done.get(); pause += 2_000) {
                worker.interrupt();
                LockSupport.parkNanos(pause);
              }
            });
    interrupter.start();
    try {
      for (int round = 0; round < 100; round++) {
        growWriteAndMap(round);
      }
    } finally {
      done.set(true);
      while (interrupter.isAlive()) {
        Thread.onSpinWait();
      }
      var unused = Thread.interrupted();
    }
    assertThat(ThisProcess.descriptorsIn(path)).isZero();
  }

  @Test
  void closingUnmapsWithoutACollection() throws IOException {
    for (int i = 0; i < 1000; i++) {
      try (Words words = map(true, 0, SIZE)) {
        assertThat(words.getAndAdd(0, 1)).isEqualTo(i);
      }
    }

    assertThat(ThisProcess.descriptorsIn(path)).isZero();
    assertThat(ThisProcess.mappingsIn(path)).isZero();
  }

  private void growWriteAndMap(long value) throws IOException {
    try (WordFile file = new WordFile(path, true, mapping)) {
      file.grow(SIZE, 4 * SIZE);
      file.write(SIZE, ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(0, value));
      file.sync();
      assertThat(file.length()).isEqualTo(4 * SIZE);
      try (Words words = file.map(SIZE, SIZE)) {
        assertThat(words.getVolatile(0)).isEqualTo(value);
      }
    }
  }

  private Words map(boolean writable, long offset, long length) throws IOException {
    try (WordFile file = new WordFile(path, writable, mapping)) {
      return file.map(offset, length, true);
    }
  }

  private static List<ThrowingCallable> writes(Words words, long offset) {
    return List.of(
        () -> words.setPlain(offset, 1),
        () -> words.compareAndSet(offset, 0, 1),
        () -> words.getAndAdd(offset, 1));
  }

  private static List<ThrowingCallable> calls(Words words, long offset) {
    List<ThrowingCallable> calls = new ArrayList<>(writes(words, offset));
    calls.add(() -> words.getPlain(offset));
    calls.add(() -> words.getVolatile(offset));
    return calls;
  }
}
