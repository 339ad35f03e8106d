package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.stream.IntStream;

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
    int point = CodePoints.decode(bytes, at, start + length);
    boolean isSpace =
        point < 0x80 ? point >= 0 && Character.isWhitespace(point) : Character.isSpaceChar(point);
    return isSpace ? CodePoints.width(point) : 0;
  }

  /** Bytes that are not UTF-8 must stay different, so of those only ASCII letters are changed. */
  private void lower() {
    // Two bytes may become three.
    lowered = lowered.length < 2 * length ? new byte[2 * length] : lowered;
    if (!lowerAscii() && !lowerUnicode()) {
      lowerAscii();
    }
    bytes = lowered;
    start = 0;
  }

  /** Says whether the text is all ASCII. */
  private boolean lowerAscii() {
    int all = 0;
    for (int i = 0; i < length; i++) {
      byte next = bytes[start + i];
      all |= next;
      lowered[i] = (byte) (next | ((('A' - 1 - next) & (next - 'Z' - 1)) >>> 31) << 5);
    }
    return all >= 0;
  }

  /** Gives what {@link String#toLowerCase} does, or says false if the text is not UTF-8. */
  private boolean lowerUnicode() {
    int end = 0;
    boolean needsString = false;
    for (int at = start; at < start + length; ) {
      int point = CodePoints.decode(bytes, at, start + length);
      if (point == CodePoints.INVALID) {
        return false;
      }
      // A sigma depends on its place in a word, and a dotted I becomes two characters.
      needsString |= point == 'Σ' || point == 'İ';
      at += CodePoints.width(point);
      end = CodePoints.encode(LowerCase.of(point), lowered, end);
    }
    if (needsString) {
      lowered = new String(bytes, start, length, UTF_8).toLowerCase(Locale.ROOT).getBytes(UTF_8);
      end = lowered.length;
    }
    length = end;
    return true;
  }

  /** A table for the alphabets of up to two bytes, made only when a key needs it. */
  private static final class LowerCase {
    private static final int[] TABLE =
        IntStream.range(0, 0x800).map(Character::toLowerCase).toArray();

    static int of(int point) {
      return point < TABLE.length ? TABLE[point] : Character.toLowerCase(point);
    }
  }
}
