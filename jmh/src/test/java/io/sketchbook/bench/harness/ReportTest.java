package io.sketchbook.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Fixture fixture = () -> Map.of();
  private final Entrant ours = entrant("ours").needing(fixture);
  private final Entrant slow = entrant("slow");
  private final Entrant quick = entrant("quick");

  @Test
  void judgesEachRatioAndLeavesOutWhatDidNotRun() {
    List<String> operations = List.of("add", "query");
    Comparison comparison =
        new Comparison("Title", operations, ours)
            .faster(slow, 5)
            .within(quick, 1.25)
            .faster(entrant("skipped"), 2);
    Map<Trial, Double> nanos =
        Map.of(
            ours.trial("add", ""), 10.0,
            ours.trial("query", ""), 10.0,
            slow.trial("add", ""), 50.0,
            slow.trial("query", ""), 49.99,
            quick.trial("query", ""), 9.0);
    Targets targets = new Targets();
    Report report =
        new Report(new Results(nanos, Map.of(), Map.of(fixture, Map.of("bits", "9.6"))), targets);

    assertThat(
            report.markdown(List.of(comparison, new Comparison("Unrun", operations, entrant("x"))))
                + targets.summary())
        .isEqualTo(
            """

            ### Title

            | ns a key | add | query | bits |
            | --- | ---: | ---: | ---: |
            | ours | 10.0 | 10.0 | 9.6 |
            | slow | 50.0 | 50.0 |  |
            | quick |  | 9.0 |  |

            | times as fast (target) | add | query |
            | --- | ---: | ---: |
            | ours against slow | 5.00 (5) met | 4.99 (5) **missed** |
            | ours against quick |  | 0.90 (0.8) met |

            Targets met: 2 of the 3 measured.
            """);
  }

  @Test
  void chartsWhatRanToOneScale() {
    Map<Trial, Double> nanos = Map.of(ours.trial("add", ""), 10.0, slow.trial("query", ""), 50.0);
    Results results = new Results(nanos, Map.of(), Map.of());
    Chart chart = new Chart("caption");
    chart.panel("unrun", "add").peers(results, quick);
    assertThat(chart.svg()).isEmpty();

    chart
        .panel("a < b", "add", "query")
        .ours(results, ours)
        .peers(results, slow, quick)
        .peer("`experiment`", 30);
    assertThat(chart.svg().orElseThrow())
        .containsSubsequence("a &lt; b", "ours", "width=\"39\"", "10.0")
        .containsSubsequence("slow", "x=\"510\"", "width=\"195\"", "50.0")
        .containsSubsequence(">experiment<", "width=\"117\"", "30.0")
        .doesNotContain("quick", "unrun", "NaN");
  }

  private static Entrant entrant(String name) {
    return Entrant.of(name, ReportTest.class).with("name", name);
  }
}
