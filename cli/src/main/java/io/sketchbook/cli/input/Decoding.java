package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;

/**
 * Turns a file into the bytes of its text: undoes compression, and gives any other encoding as
 * UTF-8. No step waits for more bytes than it needs, which would hold back a slow pipe.
 */
final class Decoding {
  private static final int MAX_LAYERS = 4;

  /** Byte-order marks and their charsets. A longer mark comes before one that it begins with. */
  private static final String[][] MARKS = {
    {"\u00ef\u00bb\u00bf", "UTF-8"},
    {"\u00ff\u00fe\0\0", "UTF-32LE"},
    {"\0\0\u00fe\u00ff", "UTF-32BE"},
    {"\u00ff\u00fe", "UTF-16LE"},
    {"\u00fe\u00ff", "UTF-16BE"},
  };

  private Decoding() {}

  /** A byte-order mark goes before the option, and stays in the text for {@link Lines} to drop. */
  static InputStream decode(InputStream raw, ReadOptions options) throws IOException {
    Lookahead in = decompress(new Lookahead(raw));
    Containers.refuse(in);
    Charset charset = options.encoding();
    for (int i = MARKS.length - 1; i >= 0; i--) {
      charset = in.startsWith(MARKS[i][0]) ? Charset.forName(MARKS[i][1]) : charset;
    }
    if (charset == null && options.terminator() != 0) {
      refuseWideText(in.arrived(4));
    }
    return charset == null || charset.equals(UTF_8)
        ? in.unmarked()
        : new Transcoded(in.unmarked(), charset);
  }

  private static Lookahead decompress(Lookahead raw) throws IOException {
    Lookahead in = raw;
    for (int layers = 0; ; layers++) {
      Compression kind = Compression.of(in);
      if (kind == null) {
        return in;
      } else if (layers == MAX_LAYERS) {
        throw new IOException("it is compressed more than " + MAX_LAYERS + " times over");
      }
      in = new Lookahead(new Decompressed(kind, in));
    }
  }

  /** UTF-16 without a mark would give keys with a NUL beside every letter. */
  private static void refuseWideText(String start) throws IOException {
    if (start.length() == 4
        && start.indexOf(0) >= 0
        && start.matches("([\t-~]\0){2}|(\0[\t-~]){2}")) {
      throw new IOException(
          "every other byte is NUL; for UTF-16 give --encoding %s, for NUL-ended records -z, and to take its bytes as they are --encoding UTF-8"
              .formatted(start.charAt(0) == 0 ? "UTF-16BE" : "UTF-16LE"));
    }
  }
}
