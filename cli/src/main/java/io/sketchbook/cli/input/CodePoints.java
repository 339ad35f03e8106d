package io.sketchbook.cli.input;

/** Single characters in UTF-8, for work on keys that would be slow by way of a string. */
final class CodePoints {
  static final int INVALID = -1;

  private CodePoints() {}

  /** Returns the character that starts at an offset and ends by a limit, or {@link #INVALID}. */
  static int decode(byte[] bytes, int at, int limit) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0x80) {
      return lead;
    }
    int two = extend(lead, bytes, at + 1, limit);
    if (lead < 0xE0) {
      return lead >= 0xC2 && two >= 0 ? two & 0x7FF : INVALID;
    }
    int three = extend(two, bytes, at + 2, limit);
    if (lead < 0xF0) {
      char point = (char) three;
      return three >= 0 && point >= 0x800 && !Character.isSurrogate(point) ? point : INVALID;
    }
    int point = extend(three, bytes, at + 3, limit) ^ (0xF0 << 18);
    return Character.isSupplementaryCodePoint(point) ? point : INVALID;
  }

  /**
   * Writes a character, and returns the offset behind it. Half a surrogate pair gets the three
   * bytes that its number would have, since the JDK's question mark would make different keys the
   * same.
   */
  static int encode(int point, byte[] into, int at) {
    if (point < 0x80) {
      into[at] = (byte) point;
      return at + 1;
    }
    int end = at;
    if (point < 0x800) {
      into[end++] = (byte) (0xC0 | point >> 6);
    } else if (point < 0x10000) {
      into[end++] = (byte) (0xE0 | point >> 12);
      into[end++] = continuation(point >> 6);
    } else {
      into[end++] = (byte) (0xF0 | point >> 18);
      into[end++] = continuation(point >> 12);
      into[end++] = continuation(point >> 6);
    }
    into[end] = continuation(point);
    return end + 1;
  }

  static int width(int point) {
    return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  }

  /** Appends the six bits of a continuation byte. Without one, the result is and stays negative. */
  private static int extend(int bits, byte[] bytes, int at, int limit) {
    return at < limit && (bytes[at] & 0xC0) == 0x80 ? bits << 6 | (bytes[at] & 0x3F) : INVALID;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3F));
  }
}
