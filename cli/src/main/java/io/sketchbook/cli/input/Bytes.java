package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches an array eight bytes at a time. A search returns {@code to} if it finds nothing. */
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
      long found = zeroBytes(word ^ (EACH_BYTE * wanted));
      if (found != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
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

  /** Sets the top bit of the lowest byte that is zero, and of none below it. */
  private static long zeroBytes(long word) {
    return (word - EACH_BYTE) & ~word & TOP_BITS;
  }
}
