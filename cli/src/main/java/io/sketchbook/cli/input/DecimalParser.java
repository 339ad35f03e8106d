package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

/** A reusable view of bytes as characters, to parse numbers without allocating. */
final class DecimalParser implements CharSequence {
  private byte[] bytes = {};
  private int offset;
  private int length;

  long parse(byte[] bytes, int offset, int length, String demand) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
    try {
      return Long.parseLong(this, 0, length, 10);
    } catch (NumberFormatException e) {
      throw new BadRecordException(demand + ", not '" + excerpt(this) + "'");
    }
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    return (char) Byte.toUnsignedInt(bytes[offset + index]);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return new String(bytes, offset + start, end - start, UTF_8);
  }

  @Override
  public String toString() {
    return subSequence(0, length).toString();
  }
}
