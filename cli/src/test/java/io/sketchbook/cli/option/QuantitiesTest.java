package io.sketchbook.cli.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @ValueSource(strings = {"100M", "100m", "1e8", "1E+8", "0.1B", ".1G", "100,000k", "100_000_000"})
  void aCountMayHaveASuffixAnExponentOrSeparators(String text) {
    assertThat(new Quantities.Count().convert(text)).isEqualTo(100_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "M", "1.5", "1,5M", "0,001", "1e19", "1e999999999", "10MB", "NaN"})
  void aMalformedCountIsRefused(String text) {
    assertThatThrownBy(() -> new Quantities.Count().convert(text)).hasMessageContaining("100M");
  }

  @Test
  void sizesRatesAndDurationsAreReadWithTheirUnits() {
    assertThat(new Quantities.Bytes().convert("1.5GiB")).isEqualTo(3L << 29);
    assertThat(new Quantities.Bytes().convert("64 MB")).isEqualTo(64_000_000);
    assertThat(new Quantities.Rate().convert("0.7%")).isEqualTo(0.007);
    assertThat(new Quantities.Time().convert("1.5h")).isEqualTo(Duration.ofMinutes(90));
    assertThatThrownBy(() -> new Quantities.Time().convert("24")).hasMessageContaining("24h");
  }

  @Test
  void anAmbiguousQuantityIsRefused() {
    assertThatThrownBy(() -> new Quantities.Time().convert("1M")).hasMessageContaining("ambiguous");
    assertThatThrownBy(() -> new Quantities.Count().convert("100.000"))
        .hasMessageContaining("ambiguous");
    for (String size : List.of("500Mb", "2 Gib", "2B", "100.000")) {
      assertThatThrownBy(() -> new Quantities.Bytes().convert(size))
          .hasMessageContaining("ambiguous");
    }
    assertThat(new Quantities.Time().convert("1m")).isEqualTo(Duration.ofMinutes(1));
    assertThat(new Quantities.Time().convert("24H")).isEqualTo(Duration.ofDays(1));
    assertThat(new Quantities.Count().convert("1.500M")).isEqualTo(1_500_000);
    assertThat(new Quantities.Bytes().convert("500mb")).isEqualTo(500_000_000);
    assertThat(new Quantities.Bytes().convert("4096B")).isEqualTo(4096);
  }
}
