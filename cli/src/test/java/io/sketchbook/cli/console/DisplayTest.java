package io.sketchbook.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DisplayTest {
  @Test
  void aLineIsCutByItsColumnsAndNeverInsideACharacter() {
    assertThat(Display.shortened("a😀語", 5)).isEqualTo("a😀語");
    assertThat(Display.shortened("a😀語", 4)).isEqualTo("a😀…");
    assertThat(Display.shortened("a😀語", 3)).isEqualTo("a…");
    assertThat(Display.shortened("a😀語", 1)).isEqualTo("…");
  }

  @Test
  void sizesAreShownToThreeDigits() {
    assertThat(Display.bytes(999)).isEqualTo("999 B");
    assertThat(Display.bytes(999_999)).isEqualTo("1 MB");
    assertThat(Display.bytes(129_940_000)).isEqualTo("130 MB");
  }
}
