package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class FingerprintSetCommandsTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dedupe s                        | "kind":"fingerprint-set","seed":0
          dedupe s --window 1h            | "kind":"fingerprint-set","window":"PT1H"
          dedupe s --capacity 100k        | "kind":"fingerprint-set","sizeHint":100000
          dedupe s --fpp 1e-9             | "kind":"scalable-bloom","capacity":1000000,"fpp":1.0E-9
          dedupe s --fpp 1e-3 --window 1h | "kind":"expiring-bloom","capacity":1000000,"fpp":0.001
          """)
  void dedupeCreatesASetUnlessItIsGivenARate(String dedupe, String parameters) {
    assertThat(run(dedupe, "a\n").succeeds()).isEqualTo("a\n");
    assertThat(run(dedupe, "a\nb\n").succeeds()).isEqualTo("b\n");
    assertThat(run("info s --json").succeeds()).contains(parameters);
  }

  @ParameterizedTest
  @CsvSource({
    "scalable-bloom --fpp 1e-9, dedupe s --capacity 1M",
    "expiring-bloom --fpp 1e-9 --window 1h --capacity 1k, dedupe s --window 1h --capacity 1k",
    "fingerprint-set, dedupe s --capacity 1M --fpp 1e-9",
    "fingerprint-set --window 1h, dedupe s --fpp 1%"
  })
  void dedupeGoesOnWithASketchOfTheKindThatItWouldNotCreate(String kind, String dedupe) {
    run("create " + kind + " s").succeeds();
    run("add s", "a\n").succeeds();
    assertThat(run(dedupe, "a\nb\n").succeeds()).isEqualTo("b\n");
  }

  @Test
  void whatASetCannotDoIsRefusedWithTheReason() {
    run("create fingerprint-set s --fpp 1%").failsWith("one key in a billion", "scalable-bloom");
    run("plan fingerprint-set --no-renewal").failsWith("needs a window");
    run("plan fingerprint-set --allow-overfill").failsWith("its options are");
    run("plan expiring-bloom --window 1h --no-renewal").failsWith("has no --no-renewal");
    assertThat(store()).doesNotExist();
    run("dedupe s").succeeds();
    run("dedupe s --fpp 1e-12").failsWith("does not meet --fpp");
    run("dedupe s --window 1h").failsWith("does not meet --window");
  }

  @Test
  void createAcceptsASetOfAnyHintAndLimit() {
    run("create fingerprint-set s --capacity 1k --max-size 1GB").succeeds();
    run("set s --max-size 2GB").succeeds();
    run("create fingerprint-set s --capacity 1M").succeeds();
    assertThat(run("create fingerprint-set s --max-size 1GB").err()).contains("'s' stays");
  }

  @ParameterizedTest
  @CsvSource({"--window 1h, true", "--window 1h --no-renewal, false"})
  void aRepeatStartsALinesTimeAnewOnlyIfTheSetRenews(String options, boolean renews) {
    run("create fingerprint-set s " + options).succeeds();
    try (SketchStore earlier = storeAt(Duration.ofMinutes(-40))) {
      earlier.open("s", FingerprintSet.class).add("a");
    }
    assertThat(run("dedupe s", "a\n").succeeds()).isEmpty();
    try (SketchStore later = storeAt(Duration.ofMinutes(40))) {
      assertThat(later.open("s", FingerprintSet.class).mightContain("a")).isEqualTo(renews);
    }
  }

  @Test
  void aRemovedLineComesAgainAndRemovingItTwiceIsHarmless() {
    run("dedupe s", "a\nb\na\n").succeeds();
    assertThat(run("remove s", "a\na\nnever\n"))
        .isEqualTo(new Result(0, "", "sketchbook: keys skipped as not in 's': 2\n"));
    assertThat(run("dedupe s", "a\nb\n").succeeds()).isEqualTo("a\n");
  }

  @ParameterizedTest
  @CsvSource({"fingerprint-set", "fingerprint-set --window 1d"})
  void setsThatHaveGrownAreMergedCountedShownAndCopied(String kind) throws IOException {
    run("create " + kind + " a b").succeeds();
    run("add a", urls(0, 60_000)).succeeds();
    run("add b", urls(40_000, 100_000)).succeeds();
    run("merge all a b").succeeds();
    assertThat(sketchFiles(store())).containsOnly("a.sketch", "b.sketch", "all.sketch");

    assertThat(run("count all").succeeds()).isEqualTo("100000\n");
    assertThat(run("info all --json").succeeds())
        .contains("\"size\":" + Files.size(store().resolve("all.sketch")) + ",")
        .contains("\"fpp\":1.0E-9", "\"estimatedKeys\":100000,", "\"presentFpp\":8.67");
    for (String command : new String[] {"list all", "watch all --count 1"}) {
      assertThat(run(command).succeeds()).containsPattern("fingerprint-set .* 100,000 .* 1e-9 ");
    }

    Path snapshot = directory.resolve("snapshot");
    run("snapshot all " + snapshot).succeeds();
    assertThat(run("verify --snapshot " + snapshot).succeeds()).contains("fingerprint-set");
    run("restore a " + snapshot).succeeds();
    assertThat(run("verify").succeeds().lines().filter(row -> row.endsWith(" ok"))).hasSize(3);
    assertThat(run("check a --absent", urls(0, 100_001)).succeeds())
        .isEqualTo(urls(100_000, 100_001));
  }

  @Test
  void setsThatForgetDifferentlyAreNotMerged() {
    run("dedupe always").succeeds();
    run("dedupe hour --window 1h").succeeds();
    run("merge all always hour").failsWith("window");
    run("info all").failsWith("no sketch named 'all'");
  }

  private SketchStore storeAt(Duration offset) {
    return SketchStore.builder(store()).clock(Clock.offset(Clock.systemUTC(), offset)).open();
  }
}
