package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A cursor over the lines of a stream, each a slice of one buffer, without its ending or a
 * byte-order mark. Files that were joined have one of those in the middle.
 */
final class Lines {
  static final int MAX_BYTES = 16 << 20;
  static final String TOO_LONG = "longer than the limit of 16 MiB";

  private static final int READ_BYTES = 1 << 16;
  private static final byte[] MARK = "\ufeff".getBytes(UTF_8);

  private final InputStream in;
  private final byte terminator;

  private boolean endsAtCr;

  // Where the last searches for these ended. Most lines lie before that, and need none.
  private int nextCr = -1;
  private int nextLf = -1;
  private int nextQuote = -1;

  private byte[] buffer = new byte[2 * READ_BYTES];
  private int start;
  private int length;
  private int next;
  private int limit;
  private long number;
  private boolean ended;
  private boolean endedAtCr;
  private boolean hadMark;
  private String endingBefore = "";

  Lines(InputStream in, byte terminator) {
    this.in = in;
    this.terminator = terminator;
  }

  /** Makes a CR that stands alone end a line too. */
  void endAtCr() {
    endsAtCr = true;
  }

  /** Moves to the next line, which may be empty. Waits for no byte beyond its end. */
  boolean advance() throws IOException {
    number++;
    endingBefore = endedAtCr ? finishEnding() : "\n";
    int end = findEnd();
    if (next == limit) {
      number--;
      return false;
    }
    hadMark = buffer[next] == MARK[0] && hasMarkAt(next, end);
    start = hadMark ? next + MARK.length : next;
    next = Math.min(end + 1, limit);
    endedAtCr = end < limit && buffer[end] == '\r';
    length = (end > start && buffer[end - 1] == '\r' && terminator != 0 ? end - 1 : end) - start;
    requireWithinLimit(length);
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

  int end() {
    return start + length;
  }

  /** Returns the number of the line, from 1. */
  long number() {
    return number;
  }

  boolean hadMark() {
    return hadMark;
  }

  /** After {@link #endAtCr}, returns what stood between the previous line and this one. */
  String endingBefore() {
    return endingBefore;
  }

  /** Returns the offset of an ASCII character in the buffer, or {@code to}. */
  int find(char wanted, int from, int to) {
    return Bytes.find(buffer, wanted, from, to);
  }

  boolean hasQuote() {
    nextQuote = nextQuote < start ? findNext('"', start) : nextQuote;
    return nextQuote < end();
  }

  private int findTerminator(int from) {
    if (!endsAtCr) {
      return findNext(terminator, from);
    }
    nextCr = nextCr < from ? findNext('\r', from) : nextCr;
    // In a file of CR endings, each search for an LF would run to the limit.
    nextLf = nextLf < from ? findNext('\n', from) : nextLf;
    return Math.min(nextCr, nextLf);
  }

  /** Returns the offset of an ASCII character in the buffer, or {@link #limit}. */
  private int findNext(int wanted, int from) {
    return Bytes.find(buffer, wanted, from, limit);
  }

  private boolean hasMarkAt(int at, int end) {
    return Arrays.equals(buffer, at, Math.min(end, at + MARK.length), MARK, 0, MARK.length);
  }

  /** Only now can it be seen whether an LF follows the CR, without holding back that line. */
  private String finishEnding() throws IOException {
    while (next == limit && !ended) {
      fill();
    }
    boolean hasLf = next < limit && buffer[next] == '\n';
    next += hasLf ? 1 : 0;
    return hasLf ? "\r\n" : "\r";
  }

  private int findEnd() throws IOException {
    int end = findTerminator(next);
    while (end == limit) {
      int scanned = limit - next;
      if ((ended || scanned > MAX_BYTES) && hasOnlyCrEndings()) {
        endAtCr();
        scanned = 0;
      } else if (ended) {
        break;
      } else {
        // A mark, and the CR of a CRLF, do not count.
        requireWithinLimit(scanned - MARK.length - 1);
        fill();
      }
      end = findTerminator(next + scanned);
    }
    return end;
  }

  /** Of a first line that has no LF to end it. Anywhere else, a CR is part of its line. */
  private boolean hasOnlyCrEndings() {
    return number == 1 && terminator == '\n' && !endsAtCr && find('\r', next, limit) < limit;
  }

  private void requireWithinLimit(int bytes) {
    if (bytes > MAX_BYTES) {
      String ending =
          terminator == 0 ? "with -z, each ends in NUL" : "keys are separated by newlines";
      throw new BadRecordException("the line is " + TOO_LONG + "; " + ending);
    }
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
    nextCr = -1;
    nextLf = -1;
    nextQuote = -1;
  }
}
