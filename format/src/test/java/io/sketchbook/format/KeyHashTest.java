package io.sketchbook.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.Threads;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.concurrent.UnsafeBuffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyHashTest {
  private static final int PADDING = 3;

  /**
   * The vectors are from {@code xxhsum -H3} 0.8.1, the reference implementation, for the bytes
   * {@code 31 i + 7}. The lengths lie on both sides of each of XXH3's branches.
   */
  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "0, 2d06800538d394c2", "1, 4c5cca45d0f4811f", "3, 15f7093b173d005c", "4, dca012f95811b6b9",
    "8, dec6a9a43575982e", "9, cbe393399f17ffbd", "16, 7e484c18d74895d0", "17, 208bde5ee2bed407",
    "128, f92b70eaa21a6288", "129, f8f76713f2bb60fa", "240, ccc7375172c41f03",
        "241, 0b3b630948ce4a00",
    "1024, 23bc880ebf0d29c6", "1025, c09fdfbc398c7d82", "5000, 559fff92c2b7f8ee"
  })
  void everyFormMatchesTheReferenceImplementation(int length, String hex) {
    byte[] key = new byte[length];
    for (int i = 0; i < length; i++) {
      key[i] = (byte) (31 * i + 7);
    }
    assertThat(hashesInEveryForm(key)).containsOnly(Long.parseUnsignedLong(hex, 16));
  }

  @Test
  void textAndNumbersMatchTheReferenceImplementation() {
    assertThat(KeyHash.of("홍길동")).isEqualTo(0x0acdb35a820c71adL);
    assertThat(KeyHash.of(42L)).isEqualTo(0xd5a6f8c838df27c8L);
  }

  @net.jqwik.api.Tag("slow")
  @Property(seed = "1", tries = 200)
  void aNumberIsItsLittleEndianBytes(@ForAll long key) {
    assertThat(KeyHash.of(key))
        .isEqualTo(KeyHash.of(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(key).array()));
  }

  @Property(seed = "2", tries = 200)
  void aStringIsItsUtf8(@ForAll String key) {
    assertThat(KeyHash.of(key)).isEqualTo(KeyHash.of(key.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "é", "한", "😀", "\0", "\ud83d", "\ude00", "\ude00\ud83d", "a\ud83d"})
  void aStringIsItsUtf8AtAnyLengthAndWhateverCameBefore(String unit) {
    for (int count : new int[] {1, 0, 100, 2, 1 << 16, (1 << 16) + 1, 1}) {
      aStringIsItsUtf8(unit.repeat(count));
    }
  }

  @Test
  void threadsDoNotShareTheirEncodedText() throws Exception {
    Threads.run(
        4,
        thread -> {
          for (int i = 0; i < 10_000; i++) {
            aStringIsItsUtf8(thread + " 방문자 " + i);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "0, -1", "0, 9", "8, 1", "1, 2147483647"})
  void aSliceOutsideItsSourceIsRefused(int offset, int length) {
    byte[] array = new byte[8];
    List<ThrowingCallable> calls =
        List.of(
            () -> KeyHash.of(array, offset, length),
            () -> KeyHash.of(new UnsafeBuffer(array), offset, length),
            () -> KeyHash.of(BytesStore.wrap(array), offset, length),
            () -> KeyHash.of(Bytes.allocateElasticOnHeap(64).write(array), offset, length));
    assertThat(calls)
        .allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(IndexOutOfBoundsException.class));
  }

  private static List<Long> hashesInEveryForm(byte[] key) {
    int length = key.length;
    int end = PADDING + length;
    byte[] padded = new byte[end + PADDING];
    Arrays.fill(padded, (byte) -1);
    System.arraycopy(key, 0, padded, PADDING, length);
    ByteBuffer heap = ByteBuffer.wrap(padded, PADDING, length);
    ByteBuffer direct =
        ByteBuffer.allocateDirect(padded.length).put(padded).limit(end).position(PADDING);
    Bytes<?> offHeap =
        Bytes.allocateElasticDirect().write(padded).readLimit(end).readPosition(PADDING);
    try {
      List<Long> hashes =
          List.of(
              KeyHash.of(key),
              KeyHash.of(padded, PADDING, length),
              KeyHash.of(heap),
              KeyHash.of(heap.slice()),
              KeyHash.of(heap.asReadOnlyBuffer()),
              KeyHash.of(direct),
              KeyHash.of(direct.duplicate().order(LITTLE_ENDIAN)),
              KeyHash.of(new UnsafeBuffer(key)),
              KeyHash.of(new UnsafeBuffer(direct), PADDING, length),
              KeyHash.of(BytesStore.wrap(key)),
              KeyHash.of(BytesStore.wrap(padded), PADDING, length),
              KeyHash.of(offHeap));
      assertThat(List.of(heap.position(), direct.position(), (int) offHeap.readPosition()))
          .containsOnly(PADDING);
      return hashes;
    } finally {
      offHeap.releaseLast();
    }
  }
}
