package io.sketchbook.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpkeepTest extends CliTestBase {
  @Test
  void aSnapshotIsRestoredFromAFileOrAStream() throws IOException {
    Path file = snapshot();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    run("snapshot s", InputStream.nullInputStream(), stream).succeeds();
    assertThat(stream.toByteArray()).isEqualTo(Files.readAllBytes(file));
    assertThat(run("verify --snapshot", stream.toByteArray()).succeeds()).contains(" ok\n");

    run("add s", "later\n").succeeds();
    run("restore s " + file).succeeds();
    assertThat(run("check s", "a\nlater\n").succeeds()).isEqualTo("a\n");
    String elsewhere = " --store " + directory.resolve("elsewhere");
    run("restore copy" + elsewhere, stream.toByteArray()).succeeds();
    assertThat(run("check copy" + elsewhere, "a\nlater\n").succeeds()).isEqualTo("a\n");
  }

  @Test
  void aDamagedSnapshotIsFoundAndNotRestored() throws IOException {
    Path good = snapshot();
    byte[] bytes = Files.readAllBytes(good);
    bytes[bytes.length - 100] ^= 1;
    Path bad = Files.write(directory.resolve("bad.snap"), bytes);
    Result found = run("verify --snapshot " + bad + " " + good);
    assertThat(found.status()).isEqualTo(1);
    assertThat(found.out()).containsPattern("bad.snap .* damaged\n.*s.snap +bloom .* ok\n");
    assertThat(found.err()).contains("bad.snap", "checksum");

    run("add s", "later\n").succeeds();
    run("restore s " + bad).failsWith("checksum");
    assertThat(run("check s", "later\n").succeeds()).isEqualTo("later\n");
  }

  @Test
  void verifyTellsDamageFromAMistake() throws IOException {
    Path file = snapshot();
    assertThat(run("verify").succeeds()).containsPattern("\ns +bloom .* ok\n");
    Files.writeString(store().resolve("bad.sketch"), "junk");
    Result found = run("verify --json");
    assertThat(found.status()).isEqualTo(1);
    assertThat(found.out())
        .contains("{\"name\":\"bad\",\"status\":\"damaged\"}", "\"status\":\"ok\"");
    run("verify s").succeeds();
    run("verify " + file).failsWith("add --snapshot");
    run("verify --snapshot absent.snap").failsWith("no such file");
  }

  @Test
  void aSketchOfALaterReleaseIsNeitherCalledDamagedNorOverwritten() throws IOException {
    Path file = snapshot();
    Path sketch = store().resolve("s.sketch");
    byte[] later = Files.readAllBytes(sketch);
    later[Long.BYTES]++;
    Files.write(sketch, later);
    assertThat(run("verify").failsWith("upgrade Sketchbook").out()).contains("unreadable");
    run("restore s " + file).failsWith("upgrade Sketchbook");
    assertThat(sketch).hasBinaryContent(later);
  }

  @Test
  void everyReportShowsThatAddsMayBeLost() throws IOException {
    Path file = snapshot();
    assertThat(run("list").succeeds() + run("verify").succeeds()).doesNotContain("LOST");
    loseAdds("s");

    run("snapshot s " + file).warnsOfLostAdds();
    assertThat(run("info s").warnsOfLostAdds()).containsPattern("may have lost adds +yes\n");
    for (String command : List.of("list", "verify", "verify --snapshot " + file)) {
      assertThat(run(command).warnsOfLostAdds())
          .contains("MAY HAVE LOST ADDS\n")
          .endsWith(" yes\n");
    }
    run("restore copy " + file).warnsOfLostAdds();
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, dedupe s",
    "bloom, dedupe s --dry-run",
    "bloom, add s",
    "bloom, check s --absent",
    "bloom, count s",
    "bloom, create bloom s",
    "bloom, merge s sound",
    "bloom, replace sound s",
    "bloom, watch --count 2 --interval 1ms",
    "counting-bloom, remove s /dev/null",
    "hll, count sound s",
    "count-min, freq s",
    "top-k, top sound s",
    "ring --nodes a, route s",
    "ring --nodes a, ring s"
  })
  void eachCommandSaysOnceThatItsSketchMayHaveLostAdds(String kind, String command)
      throws IOException {
    run("create " + kind + " s sound").succeeds();
    loseAdds("s");
    run(command, urls(0, 10_000)).warnsOfLostAdds();
  }

  @Test
  void dismissClearsTheWarningOfTheSketchesThatItIsGiven() throws IOException {
    run("create hll a/1 a2 s sound").succeeds();
    loseAdds("a2");
    loseAdds("s");
    run("dismiss sound --prefix a").succeeds();
    run("count a2").succeeds();
    run("count s").warnsOfLostAdds();
    run("dismiss missing s").failsWith("missing");
    run("list").succeeds();
  }

  @Test
  void aMergeNamesTheSourceThatMayHaveLostAdds() throws IOException {
    run("create hll s sound").succeeds();
    loseAdds("s");
    assertThat(run("merge all sound s").err()).contains("'s' may", "'all' may").hasLineCount(2);
  }

  @Test
  void noSnapshotGoesToOrComesFromATerminal() {
    Path file = snapshot();
    terminals = Set.of(Terminal.Stream.IN, Terminal.Stream.OUT);
    assertThat(run("snapshot s").failsWith("binary").out()).isEmpty();
    run("restore s").failsWith("binary");
    run("verify --snapshot").failsWith("binary");
    run("restore s " + file).succeeds();
  }

  private void loseAdds(String name) throws IOException {
    Path sketch = store().resolve(name + ".sketch");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(sketch)).order(LITTLE_ENDIAN);
    bytes.putLong(
        Header.STATE_OFFSET,
        StateWord.with(bytes.getLong(Header.STATE_OFFSET), StateWord.LOST_ADDS));
    Files.write(sketch, bytes.array());
  }

  private Path snapshot() {
    Path file = directory.resolve("s.snap");
    run("create bloom s --capacity 1k --fpp 1e-6").succeeds();
    run("add s", "a\n").succeeds();
    run("snapshot s " + file).succeeds();
    return file;
  }
}
