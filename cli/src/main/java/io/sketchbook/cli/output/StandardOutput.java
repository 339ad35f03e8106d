package io.sketchbook.cli.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Tells a reader that has had enough, such as {@code head}, from output that failed. */
public final class StandardOutput extends OutputStream {
  /** Nobody reads the output any more. */
  public static final class ClosedException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final OutputStream out;

  public StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  static IOException failure(IOException cause) throws IOException {
    return isBrokenPipe(cause)
        ? new ClosedException()
        : new IOException("cannot write to standard output: " + cause.getMessage(), cause);
  }

  /** Java gives only a message, in the user's language. So break a pipe, and compare. */
  private static boolean isBrokenPipe(IOException failure) throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), failure.getMessage());
    }
  }
}
