package io.sketchbook.cli.console;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/**
 * Standard input and output that wait, even if the caller has left them in non-blocking mode, as
 * Node.js and ssh do. A plain stream would fail then, where a channel transfers no bytes.
 */
final class BlockingStreams {
  private static final long POLL_NANOS = 1_000_000;

  private BlockingStreams() {}

  static InputStream in() {
    return new FileInputStream(FileDescriptor.in) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(into, offset, length);
        int count;
        while ((count = getChannel().read(bytes)) == 0 && length > 0) {
          LockSupport.parkNanos(POLL_NANOS);
        }
        return count;
      }
    };
  }

  static OutputStream out() {
    return new FileOutputStream(FileDescriptor.out) {
      @Override
      public void write(byte[] from, int offset, int length) throws IOException {
        for (ByteBuffer bytes = ByteBuffer.wrap(from, offset, length); bytes.hasRemaining(); ) {
          if (getChannel().write(bytes) == 0) {
            LockSupport.parkNanos(POLL_NANOS);
          }
        }
      }
    };
  }
}
