package io.sketchbook.fileformat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyForm;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Specimen;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * The bytes of an immutable filter: pinned, as the format page has them, and refused if damaged.
 */
class ImmutableFormatTest {
  private final byte[] golden = Golden.resource(Golden.IMMUTABLE);

  @Test
  void theSameKeysStillGiveTheGoldenBytes() throws Exception {
    GoldenFilesTest.assertPinned(1, Golden.IMMUTABLE, golden);
    assertThat(Golden.buildImmutable()).isEqualTo(golden);
  }

  @Test
  void theLibraryAndThePageReadTheGoldenFileAlike() {
    ImmutableFilter filter = wrap(golden);
    ReferenceImmutable reference = new ReferenceImmutable(golden);
    assertThat(reference.isValid()).isTrue();
    assertThat(filter.keyForms()).containsExactly(KeyForm.BYTES);
    assertThat(filter.count()).isEqualTo(Golden.KEYS);
    assertThat(LongStream.range(0, Golden.KEYS).mapToObj(Specimen::key))
        .allMatch(filter::mightContain);
    assertThat(LongStream.range(0, 2 * Golden.KEYS).mapToObj(Specimen::key))
        .allMatch(key -> filter.mightContain(key) == reference.contains(ReferenceReader.xxh3(key)));
  }

  @Test
  void thePageReadsCellsOfEveryWidth() {
    long[] hashes = new Random(1).longs(50).toArray();
    for (int bits = 4; bits <= 30; bits++) {
      ImmutableFilter.Builder builder = ImmutableFilter.builder(Math.scalb(1.5, -bits));
      Arrays.stream(hashes).forEach(builder::addHash);
      ReferenceImmutable reference = new ReferenceImmutable(builder.build().array());
      assertThat(reference.isValid()).isTrue();
      assertThat(Arrays.stream(hashes)).allMatch(reference::contains);
    }
  }

  @Test
  void everyDamagedByteIsRefused() {
    for (int i = 0; i < golden.length; i++) {
      byte[] bytes = golden.clone();
      bytes[i] ^= (byte) (1 << i % 8);
      assertThrows(SketchFormatException.class, () -> wrap(bytes), "byte " + i);
    }
  }

  @Test
  void everyOtherLengthIsRefused() {
    for (int length = 0; length < golden.length + 16; length++) {
      byte[] bytes = Arrays.copyOf(golden, length);
      if (length != golden.length) {
        assertThrows(SketchFormatException.class, () -> wrap(bytes), "length " + length);
      }
    }
  }

  @Test
  void aRefusalNamesItsCause() {
    assertThatThrownBy(() -> wrap(Arrays.copyOf(golden, 100)))
        .hasMessageContaining("it has 100 bytes, but its header calls for " + golden.length);
    assertThatThrownBy(() -> wrap(Golden.bytes(Specimen.HLL)))
        .hasMessageContaining("is not an immutable filter");
    golden[100]++;
    assertThatThrownBy(() -> wrap(golden)).hasMessageContaining("checksum");
    golden[8] = 2;
    assertThatThrownBy(() -> wrap(golden))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContainingAll("format version 2", "upgrade");
  }

  @Test
  void anyBytesGiveAWorkingFilterOrAFormatError() {
    Random random = new Random(1);
    Map<String, Integer> outcomes = new HashMap<>();
    for (int i = 0; i < 1000; i++) {
      byte[] recipe = new byte[4 + 3 * (i % 3)];
      random.nextBytes(recipe);
      outcomes.merge(ImmutableMutant.outcomeOf(recipe), 1, Integer::sum);
    }
    assertThat(outcomes.values()).hasSize(2).allMatch(count -> count > 100);
  }

  private static ImmutableFilter wrap(byte[] bytes) {
    return ImmutableFilter.wrap(ByteBuffer.wrap(bytes));
  }
}
