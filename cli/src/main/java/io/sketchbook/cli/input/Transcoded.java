package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/** The UTF-8 of text in another charset, up to the first bytes that are not valid in that. */
final class Transcoded extends InputStream {
  /** Half a surrogate pair, which no valid text has, and at which the encoder stops. */
  private static final String INVALID = "\udfff";

  private final Charset charset;
  private final Reader text;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final CharBuffer chars = CharBuffer.allocate(1 << 14);
  private final ByteBuffer encoded = ByteBuffer.allocate(3 * chars.capacity()).flip();
  private boolean isInvalid;

  Transcoded(InputStream in, Charset charset) {
    this.charset = charset;
    // If told of more bytes, the reader would read on, and might wait, before it returned any.
    InputStream unhurried =
        new FilterInputStream(in) {
          @Override
          public int available() {
            return 0;
          }
        };
    text =
        new InputStreamReader(
            unhurried,
            charset
                .newDecoder()
                .replaceWith(INVALID)
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE));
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

  @Override
  public void close() throws IOException {
    text.close();
  }

  private boolean fill() throws IOException {
    while (!encoded.hasRemaining()) {
      if (isInvalid) {
        throw new BadRecordException(
            "this is not valid " + charset + "; name the right charset with --encoding");
      } else if (text.read(chars.clear()) < 0) {
        return false;
      }
      // A decoder never splits a surrogate pair between two reads.
      isInvalid = encoder.encode(chars.flip(), encoded.clear(), true).isError();
      encoded.flip();
    }
    return true;
  }
}
