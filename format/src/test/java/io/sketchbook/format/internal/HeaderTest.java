package io.sketchbook.format.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderTest {
  private static final int CHECKSUM_OFFSET = 120;
  private static final BloomLayout LAYOUT =
      new BloomLayout(
          new FilterTerms(-7, 1000, 0.01, true),
          new BloomTableLayout(new Geometry(2, 3, 50, 1600), true));

  @Test
  void aHeaderDecodesToItsLayout() {
    assertThat(decode(Header.encode(LAYOUT))).isEqualTo(LAYOUT);
  }

  @Test
  void fieldsLieWhereTheFormatSays() {
    ByteBuffer expected = Header.allocate().put("SKETCHBK".getBytes(US_ASCII));
    expected.putInt(1).putInt(1).putLong(1);
    expected.putLong(-7).putLong(1000).putDouble(0.01).putLong(1);
    expected.putLong(2).putLong(3).putLong(50).putLong(1600).putLong(1);
    expected.position(128).putLong(0xA5L << 56).putLong(0xA5L << 56).putLong(0xA5L << 56);
    assertThat(Header.encode(LAYOUT).array()).isEqualTo(sealed(expected).array());
    assertThat(LAYOUT.byteSize()).isEqualTo(256 + 4096 + 100 * 64);
  }

  @Test
  void aFileHasItsIdsWhereTheFormatSays() {
    ByteBuffer expected = sealed(Header.encode(LAYOUT).putInt(8, 2));
    expected.putLong(160, CheckedWord.of(7)).putLong(168, CheckedWord.of(7));
    expected.putLong(176, CheckedWord.of(9));

    ByteBuffer header = Header.identify(Header.encode(LAYOUT), 7, 9);

    assertThat(header).isEqualTo(expected.clear());
    assertThat(decode(header)).isEqualTo(LAYOUT);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void everyChangeToAnyByteIsRefused(int version) {
    for (int offset = 0; offset < Header.LENGTH; offset++) {
      for (int flips : new int[] {1, 2, 3, 4, 8, 16, 32, 64, 128, 0xA5, 0xFF}) {
        ByteBuffer image = Header.encode(LAYOUT);
        ByteBuffer header = version == 1 ? image : Header.identify(image, 7, 9);
        header.put(offset, (byte) (header.get(offset) ^ flips));

        assertThatThrownBy(() -> decode(header), "byte %d ^ %d", offset, flips)
            .isInstanceOf(SketchFormatException.class)
            .hasMessageStartingWith("the-file ");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 6, 8, 255, 256, 10_751, 10_753, Long.MAX_VALUE})
  void anyOtherLengthIsRefused(long length) {
    assertThatThrownBy(() -> Header.decode(Header.encode(LAYOUT), length, "the-file"))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContainingAll("the-file is damaged", length + " bytes", "restore");
  }

  @ParameterizedTest
  @CsvSource({
    "8, 0x100000003, upgrade Sketchbook",
    "8, 0x6300000001, 'has kind 99, which this release lacks; upgrade'",
    "16, 2, hash id is 2",
    "32, 0, capacity is 0",
    "40, 0x7FF8000000000000, fpp is NaN",
    "48, 2, flag is 2",
    "56, 0, lines per key is 0",
    "56, 0x100000002, is 4294967298",
    "64, 5, probes per word is 5",
    "72, 0x0200000000000032, lines per partition",
    "72, 0x10000000, header calls for",
    "80, -1, key limit is -1",
    "96, 1, spare word at 96"
  })
  void aValidChecksumDoesNotExcuseAnImpossibleValue(int offset, long value, String cause) {
    ByteBuffer header = sealed(Header.encode(LAYOUT).putLong(offset, value));
    assertThatThrownBy(() -> decode(header))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 7, 1L << 16, 1L << 54, 1L << 55})
  void aStateThatThisLayoutCannotHaveIsRefused(long bits) {
    ByteBuffer header = Header.encode(LAYOUT).putLong(Header.STATE_OFFSET, CheckedWord.of(bits));
    assertThatThrownBy(() -> decode(header)).hasMessageContaining("unknown bits");
  }

  private static ByteBuffer sealed(ByteBuffer header) {
    return header.putLong(CHECKSUM_OFFSET, KeyHash.of(header.slice(0, CHECKSUM_OFFSET)));
  }

  private static Layout decode(ByteBuffer header) {
    return Header.decode(header, LAYOUT.byteSize(), "the-file");
  }
}
