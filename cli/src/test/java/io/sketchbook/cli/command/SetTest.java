package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.ProcessTestBase;
import io.sketchbook.testkit.ChildJvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changing a sketch with {@code set} or {@code replace}, under scripts that keep their options. */
class SetTest extends ProcessTestBase {
  @ParameterizedTest
  @Tag("slow")
  @CsvSource({
    "scalable-bloom --max-size 100kB, --max-size, --max-size 1GB",
    "bloom, --allow-overfill, --allow-overfill"
  })
  void aDedupeThatIsRunningGoesOnOnceItsFullFilterIsGivenRoom(
      String kind, String advice, String change) throws Exception {
    run("create " + kind + " seen --capacity 10k --fpp 1e-12").succeeds();
    ChildJvm running = start("dedupe", "seen");
    echo(running, "first");
    String input = urls(0, 15_000);
    String printed = run("dedupe seen", input).failsWith("sketchbook set " + advice).out();

    run("set seen " + change).succeeds();
    for (String line : input.substring(printed.length()).lines().toList().subList(0, 100)) {
      echo(running, line);
      printed += line + "\n";
    }
    assertThat(printed + run("dedupe seen", input).succeeds()).isEqualTo(input);
    running.send("first");
    echo(running, "last");
    running.process().getOutputStream().close();
    assertThat(running.finish()).isEmpty();
    endsQuietly(running);
  }

  @Test
  void setPrintsWhatInfoDoesAndCanBeUndone() {
    run("create scalable-bloom grows --capacity 1k").succeeds();
    assertThat(run("set grows --max-size 1GB --json").succeeds())
        .contains("\"maxSize\":1000000000")
        .isEqualTo(run("info grows --json").succeeds());
    assertThat(run("set grows --max-size none").succeeds())
        .doesNotContain("max size")
        .isEqualTo(run("info grows").succeeds());

    run("create bloom fixed --capacity 10k").succeeds();
    assertThat(run("set fixed --allow-overfill").succeeds()).containsPattern("overfill +yes");
    run("add fixed", urls(0, 20_000)).succeeds();
    assertThat(run("set fixed --no-allow-overfill").succeeds()).doesNotContain("overfill");
    run("add fixed", urls(20_000, 21_000)).failsWith("sketchbook set --allow-overfill");
    assertThat(run("check fixed", urls(0, 20_000)).succeeds()).isEqualTo(urls(0, 20_000));
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, set s, give either",
    "scalable-bloom, set s --max-size 1GB --allow-overfill, give either",
    "scalable-bloom, set s --max-size 1kB, the maximum size is 1000",
    "scalable-bloom, set s --max-size lots, is not a size",
    "scalable-bloom, set s --allow-overfill, raise its maximum size",
    "fingerprint-set, set s --max-size 1kB, the maximum size is 1000",
    "fingerprint-set, set s --allow-overfill, raise its maximum size",
    "bloom, set s --max-size 1GB, only a filter that grows",
    "bloom, set other --allow-overfill, no sketch named",
    "hll, set s --allow-overfill, set needs a filter"
  })
  void aChangeThatDoesNotSuitTheSketchIsRefusedWhole(String kind, String command, String cause) {
    run("create " + kind + " s").succeeds();
    String before = run("info s").succeeds();
    assertThat(run(command).failsWith(cause).out()).isEmpty();
    assertThat(run("info s").succeeds()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "scalable-bloom, --max-size 1GB, false",
    "scalable-bloom --max-size 1GB, --max-size 2GB, true",
    "scalable-bloom --max-size 1GB, --max-size none, true",
    "bloom, --allow-overfill, false",
    "bloom --allow-overfill, --no-allow-overfill, true"
  })
  void theFirstOptionsStillWorkAfterSetAndDoNotUndoIt(String kind, String change, boolean says) {
    String create = "create " + kind + " s --capacity 1k --fpp 1e-6";
    run(create).succeeds();
    String changed = run("set s " + change).succeeds();
    Result again = run(create);
    assertThat(again.status()).isZero();
    assertThat(again.err()).matches(says ? "sketchbook: 's' stays .*'sketchbook set'\n" : "");
    assertThat(run("info s").succeeds()).isEqualTo(changed);
    run("add s", "a\n").succeeds();
    assertThat(run("dedupe s --capacity 1k --fpp 1e-6", "a\nb\n").succeeds()).isEqualTo("b\n");
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, --capacity 1k, --capacity 2k",
    "bloom, --capacity 1k --size 64KiB, --capacity 4k --size 128KiB",
    "scalable-bloom, --capacity 2k, --capacity 1k --fpp 0.1%",
    "counting-bloom --capacity 1k, --fpp 1%, --fpp 0.1%",
    "expiring-bloom --window 1h --capacity 1k, --generations 2, --generations 3",
    "hll, --precision 10, --precision 12",
    "count-min, --epsilon 1%, --epsilon 0.1% --delta 0.1%",
    "top-k, -k 2, -k 3 --max-key-length 8KiB"
  })
  void createAcceptsALargerReplacementButNotASmallerSketch(
      String kind, String first, String larger) {
    run("create " + kind + " s " + first).succeeds();
    run("create " + kind + " s " + larger).failsWith("use another name");
    run("create " + kind + " staged " + larger).succeeds();
    run("replace s staged").succeeds();
    String replaced = run("info s").succeeds();
    run("create " + kind + " s " + first).succeeds();
    assertThat(run("info s").succeeds()).isEqualTo(replaced);
  }

  @ParameterizedTest
  @CsvSource({
    "counting-bloom --capacity 1k, bloom --capacity 1k",
    "fingerprint-set --window 1h, fingerprint-set",
    "fingerprint-set, fingerprint-set --window 1h",
    "fingerprint-set --window 1h --no-renewal, fingerprint-set --window 1h",
    "hll --seed 7, hll",
    "count-min --conservative, count-min",
    "expiring-bloom --capacity 1k --window 2h, expiring-bloom --capacity 1k --window 1h"
  })
  void createRefusesASketchThatBehavesOtherwise(String present, String asked) {
    run("create " + present + " s").succeeds();
    run("create " + asked + " s").failsWith("use another name");
  }

  @ParameterizedTest
  @CsvSource({
    "--capacity 1k --fpp 1e-6 --window 1h, --capacity 2k --fpp 1e-9 --window 1h",
    "--capacity 2k, --capacity 1k"
  })
  void dedupeKeepsItsOptionsAfterAReplacementThatHoldsAsMuch(String first, String second) {
    run("dedupe s " + first, "a\n").succeeds();
    run("dedupe staged " + second, "a\n").succeeds();
    run("replace s staged").succeeds();
    assertThat(run("dedupe s --dry-run " + first, "a\nb\n").succeeds()).isEqualTo("b\n");
    assertThat(run("dedupe s " + first, "a\nb\n").succeeds()).isEqualTo("b\n");
  }
}
