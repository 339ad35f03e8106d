package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A cursor over the cells of a record, in its bytes. A cell is quoted as in RFC 4180. One whose
 * quotes do not enclose it is taken as it is written, up to the next delimiter.
 */
final class Cells {
  private final byte delimiter;
  private byte[] text = {};
  private int next;
  private int end;
  private boolean isLiteral;
  private boolean startsInQuotes;
  private int start;
  private int stop;
  private boolean hasDoubledQuotes;
  private boolean isOpen;
  private boolean isAmbiguous;

  Cells(byte delimiter) {
    this.delimiter = delimiter;
  }

  /** Goes before the first cell of a record, whose quotes may be plain characters. */
  Cells of(byte[] record, int from, int to, boolean literal) {
    text = record;
    next = from;
    end = to;
    isLiteral = literal;
    startsInQuotes = false;
    isOpen = false;
    isAmbiguous = false;
    return this;
  }

  /** Goes before the rest of a quoted cell, with which a later line of a record begins. */
  Cells continuing(byte[] line, int from, int to) {
    of(line, from, to, false).startsInQuotes = true;
    return this;
  }

  boolean advance() {
    if (next > end) {
      return false;
    }
    hasDoubledQuotes = false;
    // Between tabs, a quote behind a space is far more often part of the text.
    int first = startsInQuotes || isLiteral || delimiter == '\t' ? next : afterSpaces(next);
    boolean opens = startsInQuotes || (!isLiteral && first < end && text[first] == '"');
    if (!opens || !readQuoted(startsInQuotes ? first : first + 1)) {
      start = next;
      stop = Bytes.find(text, delimiter, next, end);
      next = stop + 1;
    }
    return true;
  }

  /** Passes over this many cells, or all that are left. */
  void skip(int count) {
    if (!isLiteral) {
      for (int i = 0; i < count; i++) {
        advance();
      }
    } else if (count > 0) {
      next = Bytes.findNth(text, delimiter, count, next, end) + 1;
    }
  }

  /** Passes over all cells that are left, and returns their number. */
  int count() {
    int count = 0;
    while (advance()) {
      count++;
    }
    return count;
  }

  /** Does the same, but counts only those that are not blank. */
  int countFilled() {
    int count = 0;
    while (advance()) {
      count += isBlank() ? 0 : 1;
    }
    return count;
  }

  boolean isBlank() {
    return Bytes.isBlank(text, start, stop);
  }

  int start() {
    return start;
  }

  int stop() {
    return stop;
  }

  void copyTo(Values values, int index) {
    if (hasDoubledQuotes) {
      values.setUnquoted(index, text, start, stop);
    } else {
      values.set(index, text, start, stop - start);
    }
  }

  String decoded() {
    String cell = new String(text, start, stop - start, UTF_8);
    return hasDoubledQuotes ? cell.replace("\"\"", "\"") : cell;
  }

  /** Says whether a cell so far opened with a quote that this text does not close. */
  boolean isOpen() {
    return isOpen;
  }

  /**
   * Says whether text followed a closing quote, before which the cell would otherwise have ended.
   */
  boolean isAmbiguous() {
    return isAmbiguous;
  }

  private int afterSpaces(int from) {
    int at = from;
    while (at < end && text[at] == ' ' && delimiter != ' ') {
      at++;
    }
    return at;
  }

  private boolean readQuoted(int first) {
    boolean isContinued = startsInQuotes;
    startsInQuotes = false;
    int quote = Bytes.find(text, '"', first, end);
    while (quote + 1 < end && text[quote + 1] == '"') {
      quote = Bytes.find(text, '"', quote + 2, end);
      hasDoubledQuotes = true;
    }
    int after = afterSpaces(quote + 1);
    if (quote < end && (after == end || text[after] == delimiter)) {
      start = first;
      stop = quote;
      next = after + 1;
      return true;
    }
    hasDoubledQuotes = false;
    isOpen |= quote == end;
    isAmbiguous |=
        quote < end && (isContinued || Bytes.find(text, delimiter, first, quote) < quote);
    // No later cell is quoted either, and each would search to the same quote again.
    isLiteral = quote == end || isAmbiguous;
    return false;
  }
}
