package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SnapshotAndVerifyTest extends CliTestBase {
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
  void noSnapshotGoesToOrComesFromATerminal() {
    Path file = snapshot();
    terminals = Set.of(Terminal.Stream.IN, Terminal.Stream.OUT);
    assertThat(run("snapshot s").failsWith("binary").out()).isEmpty();
    run("restore s").failsWith("binary");
    run("verify --snapshot").failsWith("binary");
    run("restore s " + file).succeeds();
  }

  private Path snapshot() {
    Path file = directory.resolve("s.snap");
    run("create bloom s --capacity 1k --fpp 1e-6").succeeds();
    run("add s", "a\n").succeeds();
    run("snapshot s " + file).succeeds();
    return file;
  }
}
