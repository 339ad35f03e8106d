package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A buffered stream whose next bytes can be tested, without waiting for more than that takes. */
final class Lookahead extends BufferedInputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  private boolean ended;

  Lookahead(InputStream in) {
    super(in, BUFFER_BYTES);
  }

  /** Tests for some bytes, each given as a character, or as {@code ?} for any. */
  boolean startsWith(String prefix) throws IOException {
    mark(prefix.length());
    int matched = 0;
    for (int next; matched < prefix.length() && (next = read()) >= 0; matched++) {
      if (next != prefix.charAt(matched) && prefix.charAt(matched) != '?') {
        break;
      }
    }
    reset();
    return matched == prefix.length();
  }

  boolean isAtEnd() throws IOException {
    return !startsWith("?");
  }

  /** Returns, each as a character, up to this many of the bytes that have already come. */
  synchronized String arrived(int length) {
    return new String(buf, pos, Math.min(length, count - pos), ISO_8859_1);
  }

  /** Remembers the end, which a terminal tells only once. */
  @Override
  public synchronized int read() throws IOException {
    int next = ended && pos == count ? -1 : super.read();
    ended |= next < 0;
    return next;
  }

  /** Reads the source at most once, and so never waits while it has bytes to return. */
  @Override
  public synchronized int read(byte[] into, int offset, int length) throws IOException {
    if (pos == count && markpos < 0 && !ended) {
      return in.read(into, offset, length);
    }
    // Filling the buffer keeps the mark, by which gzip gives back what it read too far.
    if (pos == count && length > 0) {
      if (read() < 0) {
        return -1;
      }
      pos--;
    }
    return super.read(into, offset, Math.min(length, count - pos));
  }

  /** Ends the testing, so that large reads need not go through the buffer. */
  synchronized Lookahead unmarked() {
    markpos = -1;
    return this;
  }
}
