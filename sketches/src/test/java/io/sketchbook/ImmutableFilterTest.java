package io.sketchbook;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.KeyViews;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a filter of the even numbers, wherever its bytes lie. */
class ImmutableFilterTest {
  private static final int KEYS = 600;
  private static final byte[] BYTES = evenNumbers();

  @TempDir Path directory;

  @Test
  void anyBufferServesAtAnyOffsetAndIsLeftAsItWas() throws IOException {
    for (int offset = 0; offset <= 8; offset++) {
      byte[] padded = padded(offset);
      ByteBuffer direct = ByteBuffer.allocateDirect(padded.length).put(padded);
      try (FileChannel file = FileChannel.open(write(padded))) {
        for (ByteBuffer buffer :
            List.of(
                ByteBuffer.wrap(padded),
                ByteBuffer.wrap(padded).asReadOnlyBuffer(),
                ByteBuffer.wrap(padded(offset + 3)).slice(3, padded.length),
                direct,
                direct.asReadOnlyBuffer(),
                file.map(READ_ONLY, 0, padded.length))) {
          wrapInPlace(buffer, offset, BIG_ENDIAN);
          wrapInPlace(buffer, offset, LITTLE_ENDIAN);
        }
      }
    }
  }

  @Test
  void aFilterReportsItsKeysRateAndSize() {
    assertThat(wrap())
        .returns((long) BYTES.length, ImmutableFilter::sizeInBytes)
        .hasToString("immutable-filter(keys=300, fpp=" + 0x1p-30 + ", bytes=" + BYTES.length + ")");
  }

  @Test
  void aMappedFileOrRegionHoldsNoDescriptorAndOutlivesItsName() throws IOException {
    Path file = write(BYTES);
    Path table = write(padded(4099));
    ImmutableFilter whole = ImmutableFilter.map(file);
    ImmutableFilter region = ImmutableFilter.map(table, 4099, BYTES.length);
    assertThat(ThisProcess.descriptorsIn(directory)).isZero();
    Files.delete(file);
    Files.delete(table);
    assertAnswers(whole);
    assertAnswers(region);
  }

  @Test
  void aWrongRegionIsRefusedWithTheNameOfItsFile() throws IOException {
    Path file = write(padded(5));
    long length = BYTES.length;
    long[][] regions = {
      {4, length}, {5, length - 1}, {5, length + 1}, {5, 0}, {5, Long.MAX_VALUE}, {1L << 62, length}
    };
    for (long[] region : regions) {
      assertThatThrownBy(() -> ImmutableFilter.map(file, region[0], region[1]))
          .isInstanceOf(SketchFormatException.class)
          .hasMessageContaining("at " + region[0] + " in " + file);
    }
    assertThatThrownBy(() -> ImmutableFilter.map(file, 100, length)).hasMessageContaining("cut");
    assertThatThrownBy(() -> ImmutableFilter.map(write(new byte[0])))
        .isInstanceOf(SketchFormatException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> ImmutableFilter.map(file, -1, length));
    assertThatIllegalArgumentException().isThrownBy(() -> ImmutableFilter.map(file, 5, -1));
  }

  @Test
  void aMissingFileOrADirectoryIsNamedAsSuch() {
    assertThatThrownBy(() -> ImmutableFilter.map(directory.resolve("absent")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("absent does not exist");
    assertThatThrownBy(() -> ImmutableFilter.map(directory))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(directory + ": it is a directory");
  }

  @Test
  void anInterruptedThreadMapsAFileAndStaysInterrupted() throws Exception {
    Path file = write(BYTES);
    Threads.run(
        1,
        thread -> {
          Thread.currentThread().interrupt();
          assertAnswers(ImmutableFilter.map(file));
          assertThat(Thread.interrupted()).isTrue();
        });
  }

  @Test
  void resultsMustHaveRoomForTheBatch() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> wrap().mightContainAll(allNumbers(), new boolean[KEYS - 1]));
  }

  @Test
  void queriesAllocateNothing() throws IOException {
    KeyBatch batch = new KeyBatch(4);
    boolean[] results = new boolean[4];
    for (ImmutableFilter filter : List.of(wrap(), ImmutableFilter.map(write(BYTES)))) {
      assertThat(
              ThisProcess.steadyAllocation(
                  number -> {
                    KeyViews key = KeyViews.of(number);
                    filter.mightContain(key.text);
                    filter.mightContain(key.array);
                    filter.mightContain(key.direct);
                    batch.clear();
                    batch.add(number);
                    filter.mightContainAll(batch, results);
                  }))
          .isZero();
    }
  }

  @Test
  void threadsShareAFilter() throws InterruptedException {
    ImmutableFilter filter = wrap();
    Threads.run(8, thread -> LongStream.range(0, 20).forEach(round -> assertAnswers(filter)));
  }

  @Test
  @Tag("slow")
  void aJvmWithoutFlagsOrAStoreBuildsAndReadsOneAndLoadsNoWords() throws Exception {
    Path log = directory.resolve("classes");
    List<String> flags = List.of("-Xlog:class+load:file=" + log);
    try (ChildJvm child = ChildJvm.start(flags, Plain.class, directory.resolve("filter"))) {
      assertThat(child.finish()).containsExactly("true true false 1");
      assertThat(child.errors()).isEmpty();
    }
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains(".FuseTable "))
        .noneMatch(line -> line.matches(".* io\\.sketchbook\\.\\S*Words .*"));
  }

  private static void wrapInPlace(ByteBuffer buffer, int offset, ByteOrder order) {
    buffer.order(order).limit(offset + BYTES.length).position(offset);
    ImmutableFilter filter = ImmutableFilter.wrap(buffer);
    assertThat(List.of(buffer.position(), buffer.remaining(), buffer.order()))
        .isEqualTo(List.of(offset, BYTES.length, order));
    buffer.limit(0);
    assertAnswers(filter);
  }

  private static void assertAnswers(ImmutableFilter filter) {
    boolean[] results = new boolean[KEYS];
    assertThat(filter.mightContainAll(allNumbers(), results)).isEqualTo(KEYS / 2);
    int wrong = 0;
    for (int key = 0; key < KEYS; key++) {
      boolean even = key % 2 == 0;
      wrong += filter.mightContain(key) == even && results[key] == even ? 0 : 1;
    }
    assertThat(wrong).isZero();
  }

  private static KeyBatch allNumbers() {
    KeyBatch batch = new KeyBatch(KEYS);
    LongStream.range(0, KEYS).forEach(batch::add);
    return batch;
  }

  private static byte[] evenNumbers() {
    ImmutableFilter.Builder builder = ImmutableFilter.builder(1e-9);
    LongStream.range(0, KEYS / 2).forEach(key -> builder.add(2 * key));
    return builder.build().array();
  }

  private static ImmutableFilter wrap() {
    return ImmutableFilter.wrap(ByteBuffer.wrap(BYTES));
  }

  private static byte[] padded(int offset) {
    return ByteBuffer.allocate(offset + BYTES.length + 3).put(offset, BYTES).array();
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(directory, "table", ""), bytes);
  }

  static final class Plain {
    public static void main(String[] args) throws IOException {
      ByteBuffer direct = ByteBuffer.allocateDirect(40);
      byte[] bytes = ImmutableFilter.builder(1e-9).add("text").add(direct).add(7).build().array();
      ImmutableFilter filter = ImmutableFilter.map(Files.write(Path.of(args[0]), bytes));
      KeyBatch batch = new KeyBatch(1);
      batch.add(7);
      System.out.printf(
          "%s %s %s %s%n",
          filter.mightContain("text"),
          filter.mightContain(new byte[40]),
          filter.mightContain("other"),
          filter.mightContainAll(batch, new boolean[1]));
    }
  }
}
