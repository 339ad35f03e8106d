package io.sketchbook.cli.kind;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.CliTestBase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SketchReportTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource({
    "bloom, predictedFpp classicalBits headroom presentFpp",
    "scalable-bloom, predictedFpp classicalBits headroom presentFpp stages",
    "hll, standardError estimatedKeys lowerBound upperBound",
    "top-k, epsilon delta total maxOvercount",
    "ring --nodes a, nodeCount nodes"
  })
  void infoShowsTheFieldsOfTheFamilyAndThenThoseOfTheKind(String kind, String fields) {
    run("create " + kind + " s").succeeds();

    assertThat(run("info s --json").succeeds())
        .containsSubsequence(("size " + fields + " keyForms").split(" "));
  }
}
