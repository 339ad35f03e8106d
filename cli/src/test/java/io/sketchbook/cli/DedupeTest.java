package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.Chunk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class DedupeTest extends CliTestBase {
  @Test
  void printsFirstOccurrencesInOrderAndRemembersThem() {
    String input = urls(0, 10_000) + urls(5_000, 20_000) + urls(19_999, 20_000);
    assertThat(run("dedupe seen", input).succeeds()).isEqualTo(urls(0, 20_000));
    assertThat(run("dedupe seen", input).succeeds()).isEmpty();
    assertThat(store().resolve(".journals").toFile().list()).containsExactly("lock");
  }

  @Test
  void linesLostToFailedOutputComeOnceWhenTheyAreNextMet() {
    run("dedupe seen", "old\n").succeeds();
    failToPrint("a\nold\nb\na\nc\n");
    assertThat(run("dedupe other", "a\n").succeeds()).isEqualTo("a\n");
    assertThat(run("dedupe seen", "unrelated\n").succeeds()).isEqualTo("unrelated\n");
    failToPrint("b\nd\n");
    assertThat(run("dedupe seen", "c\nold\nc\n").succeeds()).isEqualTo("c\n");
    assertThat(run("dedupe seen", "a\nold\nb\na\nc\nd\n").succeeds()).isEqualTo("a\nb\nd\n");
    assertThat(store().resolve(".journals").toFile().list()).containsExactly("lock");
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
    assertThat(printed).isGreaterThan(10_000 - Chunk.CAPACITY);
    assertThat(result.out()).isEqualTo(urls(0, printed));
    assertThat(run("check seen --absent", urls(0, 50_000)).out()).isEqualTo(urls(printed, 50_000));
  }

  @Test
  void optionsThatTheSketchDoesNotMeetAreRefused() {
    run("dedupe seen --capacity 5k --fpp 0.01%").succeeds();
    run("dedupe seen --capacity 5000 --fpp 1e-4").succeeds();
    run("dedupe seen --capacity 1M").failsWith("capacity=5000", "--capacity 1,000,000");
  }

  @Test
  void theFilterThatItCreatesGrows() {
    assertThat(run("dedupe seen --capacity 100", urls(0, 30_000)).succeeds())
        .isEqualTo(urls(0, 30_000));
    assertThat(run("info seen").succeeds()).contains("scalable-bloom").containsPattern("fpp +1e-9");
  }

  @Test
  void withAWindowALineComesAgainOnceItIsForgotten() throws InterruptedException {
    assertThat(run("dedupe day --window 24h --capacity 1k", "a\na\n").succeeds()).isEqualTo("a\n");
    assertThat(run("dedupe blink --window 20ms --capacity 1k", "a\n").succeeds()).isEqualTo("a\n");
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

  private void failToPrint(String input) {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            write(new byte[1]);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    run("dedupe seen", new ByteArrayInputStream(input.getBytes(UTF_8)), new StandardOutput(full))
        .failsWith("cannot write to standard output: No space left");
  }
}
