package io.sketchbook.cli.input;

/** The values that have been picked from one record, each a slice of the record or a copy. */
final class Values {
  private byte[][] arrays = new byte[2][];
  private int[] starts = new int[2];
  private int[] lengths = new int[2];
  private int size;
  private byte[] copies = new byte[1024];
  private int copied;

  /** Begins a record, with room for this many values, none of which is set. */
  void clear(int count) {
    if (count > arrays.length) {
      arrays = new byte[count][];
      starts = new int[count];
      lengths = new int[count];
    }
    for (int i = 0; i < count; i++) {
      lengths[i] = -1;
    }
    size = count;
    copied = 0;
  }

  void set(int index, byte[] array, int start, int length) {
    arrays[index] = array;
    starts[index] = start;
    lengths[index] = length;
  }

  /** Sets a value to the text between the quotes of a cell, in which each quote is doubled. */
  void setUnquoted(int index, byte[] text, int from, int to) {
    int start = reserve(to - from);
    for (int at = from; at < to; at += text[at] == '"' ? 2 : 1) {
      copies[copied++] = text[at];
    }
    set(index, copies, start, copied - start);
  }

  /**
   * Sets a value to the UTF-8 of some text. Half a surrogate pair gets the three bytes that its
   * number would have, since the JDK's question mark would make different keys the same.
   */
  void setEncoded(int index, char[] text, int from, int to) {
    int start = reserve(3 * (to - from));
    byte[] bytes = copies;
    int end = start;
    for (int at = from; at < to; at++) {
      int point = text[at];
      if (point < 0x80) {
        bytes[end++] = (byte) point;
        continue;
      }
      point = Character.codePointAt(text, at, to);
      at += Character.charCount(point) - 1;
      int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes[end++] = (byte) (0xFF80 >> following | point >> (6 * following));
      while (following-- > 0) {
        bytes[end++] = (byte) (0x80 | (point >> (6 * following) & 0x3F));
      }
    }
    copied = end;
    set(index, bytes, start, end - start);
  }

  /** Returns the first index that has no value, or -1. */
  int firstUnset() {
    for (int i = 0; i < size; i++) {
      if (lengths[i] < 0) {
        return i;
      }
    }
    return -1;
  }

  int size() {
    return size;
  }

  byte[] array(int index) {
    return arrays[index];
  }

  int start(int index) {
    return starts[index];
  }

  int length(int index) {
    return lengths[index];
  }

  /** Earlier values keep the array that they are in. */
  private int reserve(int length) {
    if (copied + length > copies.length) {
      copies = new byte[Math.max(length, Math.min(2 * copies.length, 1 << 20))];
      copied = 0;
    }
    return copied;
  }
}
