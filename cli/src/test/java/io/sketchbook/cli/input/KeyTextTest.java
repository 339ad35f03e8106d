package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KeyTextTest {
  private final KeyText text =
      new KeyText(
          new ReadOptions(null, (byte) '\n', true, true, ReadOptions.Missing.STOP, List.of()));

  @Test
  @Tag("slow")
  void everyCharacterIsLoweredAsAStringLowersIt() {
    for (int point = 0; point < 0x20000; point++) {
      String key = "A" + Character.toString(point) + "1";
      byte[] expected = key.toLowerCase(Locale.ROOT).getBytes(UTF_8);
      assertThat(normalize(key.getBytes(UTF_8))).isEqualTo(expected);
    }
  }

  /** They are cut, overlong, surrogates, or beyond the last character. */
  @Test
  void ofBytesThatAreNotUtf8OnlyAsciiIsChanged() {
    HexFormat hex = HexFormat.of();
    for (String bad :
        List.of(
            "80",
            "c3",
            "c341",
            "e280",
            "c0a0",
            "e080a0",
            "eda080",
            "f08080a0",
            "f4908080",
            "f8908080")) {
      assertThat(hex.formatHex(normalize(hex.parseHex("e3808041c389" + bad + "20"))))
          .isEqualTo("61c389" + bad.replace("41", "61"));
    }
  }

  private byte[] normalize(byte[] key) {
    text.of(key, 0, key.length);
    return Arrays.copyOfRange(text.bytes, text.start, text.start + text.length);
  }
}
