package io.sketchbook.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingReportTest {
  @ParameterizedTest
  @CsvSource({"4,5,4", "5,4,4", "4,8,4", "6,9,5", "3,3,2", "2,3,0"})
  void theShareMovedByModuloMatchesACountOfHashes(int before, int after, int staying) {
    int period = before * after;
    long stay =
        IntStream.range(0, period)
            .filter(h -> h % before == h % after && h % before < staying)
            .count();
    assertThat(RingReport.movedByModulo(before, after, staying))
        .isCloseTo(1 - (double) stay / period, within(1e-12));
  }
}
