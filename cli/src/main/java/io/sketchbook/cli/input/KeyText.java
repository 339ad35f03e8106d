package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** The text of one key or part, after {@code --trim} and {@code --ignore-case}. It is reused. */
final class KeyText {
  byte[] bytes = {};
  int start;
  int length;

  private final boolean trims;
  private final boolean ignoresCase;
  private byte[] lowered = {};

  KeyText(ReadOptions options) {
    trims = options.trims();
    ignoresCase = options.ignoresCase();
  }

  KeyText of(byte[] text, int offset, int count) {
    bytes = text;
    start = offset;
    length = count;
    if (trims) {
      trim();
    }
    if (ignoresCase) {
      lower();
    }
    return this;
  }

  private void trim() {
    for (int width; length > 0 && (width = spaceAt(start)) > 0; length -= width) {
      start += width;
    }
    while (length > 0) {
      int end = start + length;
      int last = end - 1;
      while (last > start && end - last < 3 && (bytes[last] & 0xC0) == 0x80) {
        last--;
      }
      if (spaceAt(last) != end - last) {
        return;
      }
      length = last - start;
    }
  }

  /** Returns the bytes of the white space at an offset, or 0. The no-break space counts too. */
  private int spaceAt(int at) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0x80) {
      return Character.isWhitespace(lead) ? 1 : 0;
    }
    int width = lead == 0xC2 ? 2 : lead >= 0xE1 && lead <= 0xE3 ? 3 : 0;
    boolean isWhole = width > 0 && at + width <= start + length;
    return isWhole && Character.isSpaceChar(new String(bytes, at, width, UTF_8).charAt(0))
        ? width
        : 0;
  }

  /** Bytes that are not UTF-8 must stay different, so of those only ASCII letters are changed. */
  private void lower() {
    lowered = lowered.length < length ? new byte[length] : lowered;
    int all = 0;
    for (int i = 0; i < length; i++) {
      byte next = bytes[start + i];
      all |= next;
      lowered[i] = (byte) (next | ((('A' - 1 - next) & (next - 'Z' - 1)) >>> 31) << 5);
    }
    if (all < 0 && Bytes.isUtf8(bytes, start, start + length)) {
      bytes = new String(bytes, start, length, UTF_8).toLowerCase(Locale.ROOT).getBytes(UTF_8);
      length = bytes.length;
    } else {
      bytes = lowered;
    }
    start = 0;
  }
}
