package io.sketchbook.cli.dedupe;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.format.KeyHash;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DedupeTest extends CliTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"", " --fpp 1e-9"})
  void dedupePrintsFirstOccurrencesInOrderAndRemembersThem(String options) {
    String input = urls(0, 10_000) + urls(5_000, 20_000) + urls(19_999, 20_000);
    assertThat(run("dedupe seen" + options, input).succeeds()).isEqualTo(urls(0, 20_000));
    assertThat(run("dedupe seen", input).succeeds()).isEmpty();
    assertThat(journalFiles()).containsExactly("lock");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --fpp 1e-9"})
  void linesLostToFailedOutputComeOnceWhenTheyAreNextMet(String options) {
    run("dedupe seen" + options, "old\n").succeeds();
    failToPrint("a\nold\nb\na\nc\n");
    assertThat(run("dedupe other", "a\n").succeeds()).isEqualTo("a\n");
    assertThat(run("dedupe seen", "unrelated\n").succeeds()).isEqualTo("unrelated\n");
    failToPrint("b\nd\n");
    assertThat(run("dedupe seen", "c\nold\nc\n").succeeds()).isEqualTo("c\n");
    assertThat(run("dedupe seen", "a\nold\nb\na\nc\nd\n").succeeds()).isEqualTo("a\nb\nd\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  @Test
  void aNewSketchOfTheSameNameOwesNothing() {
    failToPrint("a\n");
    run("delete seen").succeeds();
    run("create bloom seen").succeeds();
    run("add seen", "a\n").succeeds();
    assertThat(run("dedupe seen", "a\n").succeeds()).isEmpty();

    failToPrint("b\n");
    try (SketchStore store = SketchStore.open(store())) {
      store.delete("seen");
    }
    run("dedupe seen").succeeds();
    run("add seen", "b\n").succeeds();
    assertThat(run("dedupe seen", "b\n").succeeds()).isEmpty();
  }

  @Test
  void anOverfullFilterStopsTheRunAndDropsNothing() {
    run("create bloom seen --capacity 10k --fpp 1e-9").succeeds();
    Result result = run("dedupe seen", urls(0, 50_000)).failsWith("larger capacity");
    int printed = (int) result.out().lines().count();
    assertThat(printed).isGreaterThan(10_000 - RecordBatch.CAPACITY);
    assertThat(result.out()).isEqualTo(urls(0, printed));
    assertThat(run("check seen --absent", urls(0, 50_000)).out()).isEqualTo(urls(printed, 50_000));
  }

  @Test
  void optionsThatTheSketchDoesNotMeetAreRefused() {
    run("dedupe seen --capacity 5k --fpp 0.01%").succeeds();
    run("dedupe seen --capacity 5000 --fpp 1e-4").succeeds();
    run("dedupe seen --fpp 1e-5").failsWith("fpp=1.0E-4", "--fpp 0.00001");
    run("dedupe seen --window 1h").failsWith("--window 1h");
    run("create bloom fixed --capacity 5k").succeeds();
    run("dedupe fixed --capacity 1M").failsWith("capacity=5000", "--capacity 1,000,000");
  }

  @Test
  void theBloomFilterThatDedupeCreatesGrows() {
    assertThat(run("dedupe seen --capacity 100 --fpp 1e-9", urls(0, 30_000)).succeeds())
        .isEqualTo(urls(0, 30_000));
    assertThat(run("info seen").succeeds()).contains("scalable-bloom").containsPattern("fpp +1e-9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --fpp 1e-9"})
  void withAWindowALineComesAgainOnceItIsForgotten(String options) throws InterruptedException {
    assertThat(run("dedupe day --window 24h --capacity 1k" + options, "a\na\n").succeeds())
        .isEqualTo("a\n");
    assertThat(run("dedupe blink --window 20ms --capacity 1k" + options, "a\n").succeeds())
        .isEqualTo("a\n");
    Thread.sleep(50);
    assertThat(run("dedupe day --window 1d", "a\n").succeeds()).isEmpty();
    assertThat(run("dedupe blink", "a\n").succeeds()).isEqualTo("a\n");
    run("dedupe day --window 1h").failsWith("--window 1h");
  }

  @Test
  void unprintedLinesFollowTheirSketchToItsNewName() {
    failToPrint("a\n");
    run("replace live seen").succeeds();
    assertThat(run("dedupe live", "a\n").succeeds()).isEqualTo("a\n");
  }

  @Test
  void aDryRunPrintsWhatARealOneWouldAndChangesNothing() {
    assertThat(run("dedupe seen --dry-run", "a\nb\na\n").succeeds()).isEqualTo("a\nb\n");
    run("dedupe seen --dry-run --fpp 2").failsWith("2");
    assertThat(store()).doesNotExist();

    run("dedupe seen", "old\n").succeeds();
    failToPrint("owed\n");
    String input = "old\nowed\n" + urls(0, 10_000) + "owed\n" + urls(0, 10_000);
    for (String command :
        List.of("dedupe seen --dry-run", "dedupe seen --dry-run", "dedupe seen")) {
      assertThat(run(command, input).succeeds()).isEqualTo("owed\n" + urls(0, 10_000));
    }
    assertThat(run("dedupe seen --dry-run", input).succeeds()).isEmpty();
  }

  @ParameterizedTest(name = "live in format {0}, staged in format {1}, by {2}")
  @CsvSource({"2, 2, command", "2, 2, Java", "1, 2, Java", "1, 1, command", "2, 1, command"})
  void unprintedLinesFollowAStagedSketchAndStayWithALiveOne(int live, int staged, String by)
      throws IOException {
    String name = "방문자".repeat(30);
    create(name, live);
    create("staged", staged);
    failToPrint(name + " --keys text", "a\n");
    failToPrint("staged --keys text", "b\n");
    run("create hll other").succeeds();
    run("replace other staged").failsWith("other");
    if (by.equals("Java")) {
      try (SketchStore store = SketchStore.open(store())) {
        store.replace(name, "staged");
      }
    } else {
      run("replace " + name + " staged").succeeds();
    }
    run("dedupe unrelated").succeeds();
    run("add --keys text " + name, "a\n").succeeds();
    assertThat(run("dedupe --keys text " + name, "a\nb\n").succeeds()).isEqualTo("a\nb\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  @Test
  void unprintedLinesOutlastARestore() {
    failToPrint("a\n");
    run("snapshot seen " + directory.resolve("snap")).succeeds();
    run("restore seen " + directory.resolve("snap")).succeeds();
    assertThat(run("dedupe seen", "a\n").succeeds()).isEqualTo("a\n");
  }

  @Test
  void whatTheFirstReleaseLeftUnprintedIsPrinted() throws IOException {
    create("seen", 1);
    run("add seen --keys text", "owed\njournalled\nprinted\n").succeeds();
    Path journals = Files.createDirectory(store().resolve(".journals"));
    String id = HexFormat.of().toHexDigits(KeyHash.of("seen"));
    Files.write(journals.resolve(id + ".owed"), hashOf("owed"));
    Files.write(journals.resolve(id + ".0123456789abcdef.run"), hashOf("journalled"));
    Files.write(journals.resolve("00000000deadbeef.owed"), hashOf("printed"));
    run("dedupe other").succeeds();
    assertThat(run("dedupe seen --keys text", "owed\njournalled\nprinted\n").succeeds())
        .isEqualTo("owed\njournalled\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  @Test
  void theJournalsOfDeletedSketchesGoAndThoseOfOthersStay() {
    for (String name : List.of("kept", "gone", "gone-too")) {
      failToPrint(name, "a\n");
    }
    try (SketchStore store = SketchStore.open(store())) {
      store.deleteAll("gone");
    }
    run("dedupe other").succeeds();
    assertThat(run("dedupe kept", "a\n").succeeds()).isEqualTo("a\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  private void create(String name, int format) throws IOException {
    if (format == 1) {
      Files.copy(
          Path.of("../sketches/src/test/resources/golden-v1/scalable-bloom.sketch"),
          Files.createDirectories(store()).resolve("golden.sketch"));
      run("replace " + name + " golden").succeeds();
    } else {
      run("create scalable-bloom " + name + " --capacity 1k").succeeds();
    }
  }

  private static byte[] hashOf(String line) {
    return ByteBuffer.allocate(Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(KeyHash.of(line))
        .array();
  }

  private void failToPrint(String input) {
    failToPrint("seen", input);
  }
}
