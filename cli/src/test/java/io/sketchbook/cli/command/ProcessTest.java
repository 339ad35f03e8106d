package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.ProcessTestBase;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real processes show: pipes, signals and locales. */
@Tag("slow")
class ProcessTest extends ProcessTestBase {

  @Test
  void aClosedPipeEndsCheckQuietlyThoughInputGoesOn() throws Exception {
    run("dedupe seen", "a\n").succeeds();
    ChildJvm child = start("check", "seen");
    echo(child, "a");
    child.process().getInputStream().close();
    child.send("a");
    endsQuietly(child);
  }

  @ParameterizedTest
  @CsvSource({"fingerprint-set, false", "fingerprint-set, true", "scalable-bloom, true"})
  void aSignalClosesTheSketchWhetherItIsIdleOrBusy(String kind, boolean busy) throws Exception {
    run("create " + kind + " seen").succeeds();
    ChildJvm child = start("dedupe", "seen");
    echo(child, "a");
    assertThat(writerMark()).isNotEqualTo(CheckedWord.ZERO);
    if (busy) {
      child.send("a\n".repeat(1_000_000));
    }
    child.signal("TERM");
    assertThat(child.exitStatus()).isEqualTo(128 + 15);
    assertThat(child.errors()).isEmpty();
    assertThat(writerMark()).isEqualTo(CheckedWord.ZERO);
  }

  @Test
  void recordsOfASlowPipeArePrintedAsTheyCome() throws Exception {
    ChildJvm child = start("dedupe", "seen", "--csv-column", "k");
    OutputStream pipe = child.process().getOutputStream();
    pipe.write("\ufeff".getBytes(UTF_16LE));
    for (String line : List.of("k,v", "a,1", "b,\"2\"")) {
      pipe.write((line + "\r\n").getBytes(UTF_16LE));
      pipe.flush();
      child.expect(line);
    }
    pipe.close();
    endsQuietly(child);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "/dev/stdin"})
  void aSnapshotIsRestoredFromAPipe(String file) throws Exception {
    run("dedupe s --capacity 1k", "a\n").succeeds();
    ChildJvm child = start("restore", "copy", file);
    try (OutputStream pipe = child.process().getOutputStream()) {
      run("snapshot s", InputStream.nullInputStream(), pipe).succeeds();
    }
    endsQuietly(child);
    assertThat(run("check copy", "a\nb\n").succeeds()).isEqualTo("a\n");
  }

  @Test
  void keysAndReportsAreUtf8UnderTheCLocale() throws Exception {
    run("dedupe 방문자").succeeds();
    run("dedupe s", "홍길동\n".getBytes(UTF_8)).succeeds();
    ChildJvm check = start("check", "s");
    ChildJvm list = start("list");
    echo(check, "홍길동");
    assertThat(list.finish()).anyMatch(line -> line.startsWith("방문자 "));
    endsQuietly(list);
  }

  @Test
  void aNameThatTheLocaleGarbledIsRefused() {
    run("dedupe \ufffd\ufffd").failsWith("LC_ALL=C.UTF-8");
  }

  private long writerMark() throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(store().resolve("seen.sketch")))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong(Header.WRITER_MARK_OFFSET);
  }
}
