package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a command sees of its process. The streams have no buffers: what is written is out. */
record Console(
    InputStream in,
    OutputStream out,
    OutputStream err,
    Map<String, String> environment,
    Function<Terminal.Stream, Optional<Terminal>> terminals) {

  static Console system() {
    return new Console(
        new FileInputStream(FileDescriptor.in),
        new StandardOutput(new FileOutputStream(FileDescriptor.out)),
        new FileOutputStream(FileDescriptor.err),
        System.getenv(),
        Terminal::behind);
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
