package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Searches an array eight bytes at a time. A search returns {@code to} if it finds nothing. The
 * methods for JSON need a NUL to stop at, and room to read a word there.
 */
final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;

  private Bytes() {}

  /** Finds an ASCII character. */
  static int find(byte[] bytes, int wanted, int from, int to) {
    int at = from;
    for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long found = bytesOf(word, wanted);
      if (found != 0) {
        return Math.min(to, at + indexOf(found));
      }
    }
    while (at < to && bytes[at] != wanted) {
      at++;
    }
    return Math.min(to, at);
  }

  /** Finds an ASCII character again and again, and returns its offset at this many times. */
  static int findNth(byte[] bytes, int wanted, int times, int from, int to) {
    int left = times;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long others = (long) LONGS.get(bytes, at) ^ (EACH_BYTE * wanted);
      long found = ~(((others & ~TOP_BITS) + ~TOP_BITS) | others) & TOP_BITS;
      if (Long.bitCount(found) >= left) {
        break;
      }
      left -= Long.bitCount(found);
    }
    for (at = find(bytes, wanted, at, to); left > 1 && at < to; left--) {
      at = find(bytes, wanted, at + 1, to);
    }
    return at;
  }

  /** Finds what ends the plain text of a JSON string: a quote, a backslash or a control. */
  static int findUnplain(byte[] bytes, int from, boolean orNonAscii) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long found = bytesOf(word, '"') | bytesOf(word, '\\') | bytesBelow(word, ' ');
      found |= orNonAscii ? word & TOP_BITS : 0;
      if (found != 0) {
        return at + indexOf(found);
      }
    }
  }

  static int findNonDigit(byte[] bytes, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long values = (long) LONGS.get(bytes, at) ^ (EACH_BYTE * '0');
      long found = (values | (values + EACH_BYTE * (0x80 - 10))) & TOP_BITS;
      if (found != 0) {
        return at + indexOf(found);
      }
    }
  }

  /**
   * Says whether each first byte of a UTF-8 character has the further bytes that it announces, and
   * no others stand in a range. Text in another charset fails this.
   */
  static boolean hasWholeCharacters(byte[] bytes, int from, int to) {
    long announced = 0;
    long wrong = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      int beyond = Math.max(0, at + Long.BYTES - to);
      long word = (long) LONGS.get(bytes, at) & (-1L >>> (Byte.SIZE * beyond));
      // The bytes that start with at least this many ones.
      long one = word & TOP_BITS;
      long two = one & word << 1;
      long three = two & word << 2;
      long four = three & word << 3;
      wrong |= ((announced | two << 8 | three << 16 | four << 24) ^ one ^ two) | (four & word << 4);
      announced = two >>> 56 | three >>> 48 | four >>> 40;
    }
    return (wrong | announced) == 0;
  }

  /** Says whether a range has only ASCII spaces and controls. */
  static boolean isBlank(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] >= 0 && bytes[at] <= ' ') {
      at++;
    }
    return at == to;
  }

  static boolean isUtf8(byte[] bytes, int from, int to) {
    byte[] again = new String(bytes, from, to - from, UTF_8).getBytes(UTF_8);
    return Arrays.equals(bytes, from, to, again, 0, again.length);
  }

  private static long bytesOf(long word, int wanted) {
    return bytesBelow(word ^ (EACH_BYTE * wanted), 1);
  }

  /** Sets the top bit of the first byte that is below an ASCII bound, and of none before it. */
  private static long bytesBelow(long word, int bound) {
    return (word - EACH_BYTE * bound) & ~word & TOP_BITS;
  }

  private static int indexOf(long found) {
    return Long.numberOfTrailingZeros(found) >>> 3;
  }
}
