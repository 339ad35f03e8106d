package io.sketchbook.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A cursor over the lines of a stream, each a slice of one buffer, without its LF or CRLF. */
final class Lines {
  static final int MAX_BYTES = 16 << 20;
  static final String TOO_LONG = "longer than the limit of 16 MiB";

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final int READ_BYTES = 1 << 16;

  private final InputStream in;
  private byte[] buffer = new byte[2 * READ_BYTES];
  private int start;
  private int length;
  private int next;
  private int limit;
  private long number;
  private boolean ended;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Moves to the next line, which may be empty. Waits for no byte beyond its end. */
  boolean advance() throws IOException {
    int end = find('\n', next, limit);
    while (end == limit && !ended) {
      int scanned = limit - next;
      requireWithinLimit(scanned - 1); // The last byte may be the CR of a CRLF.
      fill();
      end = find('\n', next + scanned, limit);
    }
    if (next == limit) {
      return false;
    }
    start = next;
    next = Math.min(end + 1, limit);
    length = (end > start && buffer[end - 1] == '\r' ? end - 1 : end) - start;
    requireWithinLimit(length);
    number++;
    if (number == 1 && end == limit && countOf('\r') > 1) {
      throw new BadRecordException("lines seem to end in CR alone; end lines with LF or CRLF");
    }
    return true;
  }

  byte[] buffer() {
    return buffer;
  }

  int start() {
    return start;
  }

  int length() {
    return length;
  }

  /** Returns the number of the line, from 1. */
  long number() {
    return number;
  }

  private void requireWithinLimit(int bytes) {
    if (bytes > MAX_BYTES) {
      number++;
      throw new BadRecordException("the line is " + TOO_LONG + "; keys are separated by newlines");
    }
  }

  private long countOf(char wanted) {
    return IntStream.range(start, limit).filter(at -> buffer[at] == wanted).count();
  }

  /**
   * Returns the offset of an ASCII character in the buffer, or {@code to}. It tests eight bytes at
   * a time.
   */
  int find(char wanted, int from, int to) {
    int at = from;
    for (; at < to && at <= buffer.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) LONGS.get(buffer, at) ^ (EACH_BYTE * wanted);
      long zeroBytes = (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
      if (zeroBytes != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(zeroBytes) / Byte.SIZE);
      }
    }
    while (at < to && buffer[at] != wanted) {
      at++;
    }
    return Math.min(to, at);
  }

  private void fill() throws IOException {
    if (next > 0) {
      System.arraycopy(buffer, next, buffer, 0, limit - next);
      limit -= next;
      next = 0;
    }
    if (buffer.length - limit < READ_BYTES) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * buffer.length, MAX_BYTES + 2 * READ_BYTES));
    }
    int count = in.read(buffer, limit, READ_BYTES);
    ended = count < 0;
    limit += Math.max(0, count);
  }
}
