package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;

/**
 * Undoes gzip and byte-order marks. No step waits for more bytes than it needs, as the usual stream
 * adapters do: that would hold back the lines of a slow pipe.
 */
final class Decoding {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final byte[] GZIP = {0x1f, (byte) 0x8b, 8};
  private static final String BYTE_ORDER_MARK = "\ufeff";

  private Decoding() {}

  static InputStream decode(InputStream raw) throws IOException {
    Peekable in = new Peekable(raw);
    if (in.skipPrefix(GZIP)) {
      in.unread(GZIP);
      in = new Peekable(new GZIPInputStream(new AlwaysAvailable(in), BUFFER_BYTES));
    }
    for (Charset charset : new Charset[] {UTF_8, UTF_16LE, UTF_16BE}) {
      if (in.skipPrefix(BYTE_ORDER_MARK.getBytes(charset))) {
        return charset.equals(UTF_8)
            ? in
            : new Utf8Stream(new InputStreamReader(in, charset.newDecoder()));
      }
    }
    return in;
  }

  private static final class Peekable extends PushbackInputStream {
    private boolean ended;

    Peekable(InputStream in) {
      super(in, GZIP.length);
    }

    boolean skipPrefix(byte[] prefix) throws IOException {
      for (int matched = 0; matched < prefix.length; matched++) {
        int next = read();
        if (next != Byte.toUnsignedInt(prefix[matched])) {
          if (next >= 0) {
            unread(next);
          }
          unread(prefix, 0, matched);
          return false;
        }
      }
      return true;
    }

    /** Remembers the end, which a terminal tells only once. */
    @Override
    public int read() throws IOException {
      int next = ended && pos == buf.length ? -1 : super.read();
      ended |= next < 0;
      return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int held = buf.length - pos;
      if (held > 0) {
        return super.read(into, offset, Math.min(length, held));
      }
      return ended ? -1 : super.read(into, offset, length);
    }

    /** If told of more bytes, a decoder would read on, and might wait, before it returned any. */
    @Override
    public int available() {
      return 0;
    }
  }

  /** With nothing available, gzip's reader would drop the members that a pipe has yet to bring. */
  private static final class AlwaysAvailable extends FilterInputStream {
    AlwaysAvailable(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }

  private static final class Utf8Stream extends InputStream {
    private final Reader text;
    private final char[] chars = new char[BUFFER_BYTES];
    private ByteBuffer encoded = ByteBuffer.allocate(0);

    Utf8Stream(Reader text) {
      this.text = text;
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(encoded.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, encoded.remaining());
      encoded.get(into, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!encoded.hasRemaining()) {
        // A decoder never splits a surrogate pair between two reads.
        encoded = UTF_8.encode(new String(chars, 0, Math.max(0, text.read(chars))));
      }
      return encoded.hasRemaining();
    }
  }
}
