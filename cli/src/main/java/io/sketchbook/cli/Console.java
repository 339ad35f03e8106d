package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.StandardOutput;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a command sees of its process. The streams have no buffers: what is written is out. */
record Console(
    InputStream in,
    OutputStream out,
    Supplier<RecordSink> sinks,
    OutputStream err,
    Map<String, String> environment,
    Function<Terminal.Stream, Optional<Terminal>> terminals) {

  static Console system() {
    boolean closed = StandardStreams.isOutputClosed();
    StandardOutput out =
        new StandardOutput(
            closed ? StandardStreams.closedOutput() : new FileOutputStream(FileDescriptor.out));
    return new Console(
        StandardStreams.in(),
        out,
        () -> closed ? new RecordSink(out) : RecordSink.of(out),
        StandardStreams.err(),
        System.getenv(),
        Terminal::behind);
  }

  /** Returns standard output as a place for records. A command needs only one. */
  RecordSink newSink() {
    return sinks.get();
  }

  /** Takes some milliseconds, so ask only when the answer matters. */
  Optional<Terminal> terminal(Terminal.Stream stream) {
    return terminals.apply(stream);
  }

  boolean isTerminal(Terminal.Stream stream) {
    return terminal(stream).isPresent();
  }

  void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  /** Says one line on standard error, if that still works. */
  void tell(String message) {
    note("sketchbook: " + Display.printable(message) + "\n");
  }

  /** Writes to standard error as it is. */
  void note(String text) {
    try {
      err.write(text.getBytes(UTF_8));
    } catch (IOException expected) {
      // There is nowhere else to say it.
    }
  }
}
