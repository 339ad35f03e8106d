package io.sketchbook.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ProgressTest extends CliTestBase {
  @Test
  void longWorkGetsABarOnATerminalThatIsThenErased() {
    terminals = Set.of(Terminal.Stream.ERR);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console = console(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err);
    try (Progress progress = new Progress(console, "a\033", 2000, () -> 1000, Display::bytes)) {
      progress.showIf(() -> true);
      while (err.size() == 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    assertThat(err.toString(UTF_8))
        .contains("██████████          ▏ 50.0%  1 kB", "a\\u001b")
        .endsWith(Terminal.ERASE_REST_OF_LINE);
  }

  @Test
  void longWorkShowsNoBarWithoutATerminal() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Semaphore asked = new Semaphore(0);
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            () -> new RecordSink(OutputStream.nullOutputStream()),
            err,
            Map.of(),
            stream -> {
              asked.release();
              return Optional.empty();
            });
    Progress.timed(console, "working", asked::acquireUninterruptibly);
    assertThat(err.size()).isZero();
  }
}
