package io.sketchbook.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.RecordSinks;
import io.sketchbook.cli.output.StandardOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a command sees of its process. The streams have no buffers: what is written is out. */
public record Console(
    InputStream in,
    OutputStream out,
    Supplier<RecordSink> sinks,
    OutputStream err,
    Map<String, String> environment,
    Function<Terminal.Stream, Optional<Terminal>> terminals) {

  public static Console system() {
    boolean closed = StandardStreams.isOutputClosed();
    StandardOutput out =
        new StandardOutput(closed ? StandardStreams.closedOutput() : BlockingStreams.out());
    return new Console(
        StandardStreams.in(),
        out,
        () -> closed ? new RecordSink(out) : RecordSinks.of(out),
        StandardStreams.err(),
        System.getenv(),
        Terminal::behind);
  }

  /** Returns standard output as a place for records. A command needs only one. */
  public RecordSink newSink() {
    return sinks.get();
  }

  /** Returns the terminal behind a stream, if any. Finding out takes some milliseconds. */
  public Optional<Terminal> terminal(Terminal.Stream stream) {
    return terminals.apply(stream);
  }

  public boolean isTerminal(Terminal.Stream stream) {
    return terminal(stream).isPresent();
  }

  public void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  /** Writes a message as one line on standard error, after the command's name. */
  public void tell(String message) {
    printToError("sketchbook: " + Display.printable(message) + "\n");
  }

  /** Writes text to standard error unchanged, and ignores a failure. */
  void printToError(String text) {
    try {
      err.write(text.getBytes(UTF_8));
    } catch (IOException expected) {
      // There is nowhere else to say it.
    }
  }
}
