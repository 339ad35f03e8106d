package io.sketchbook.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DisplayTest {
  @Test
  void sizesAreShownToThreeDigits() {
    assertThat(Display.bytes(999)).isEqualTo("999 B");
    assertThat(Display.bytes(999_999)).isEqualTo("1 MB");
    assertThat(Display.bytes(129_940_000)).isEqualTo("130 MB");
  }
}
