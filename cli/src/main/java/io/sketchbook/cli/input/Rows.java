package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the records of a table, each of which is a line, or several if a quoted cell has
 * line breaks. Many programs write tabs and never quote, so a stray quote can look like the start
 * of such a cell. Lines that are each a whole row are therefore never joined unasked.
 */
final class Rows {
  private final Lines lines;
  private final TableOptions.@Nullable Quotes quotes;
  private byte[] joined = {};
  private byte[] text = {};
  private int start;
  private int end;
  private long line;
  private boolean isLiteral;
  private boolean hadMark;
  private boolean followsLoneCr;
  private boolean isLineUnused;

  Rows(Lines lines, TableOptions.@Nullable Quotes quotes) {
    this.lines = lines;
    this.quotes = quotes;
    lines.endAtCr();
  }

  /** Moves to the next line, which is a whole record unless {@link #complete} finds more. */
  boolean advance() throws IOException {
    if (!isLineUnused && !lines.advance()) {
      return false;
    }
    isLineUnused = false;
    text = lines.buffer();
    start = lines.start();
    end = lines.end();
    line = lines.number();
    hadMark = lines.hadMark();
    followsLoneCr = lines.endingBefore().equals("\r");
    isLiteral = quotes == TableOptions.Quotes.NONE || !lines.hasQuote();
    return true;
  }

  /**
   * Decides what the line's quotes mean, and takes in the further lines of its record.
   *
   * @param columns the number that a whole row has, or 0 if that is not known
   */
  void complete(Cells cells, byte delimiter, int columns) throws IOException {
    if (isLiteral) {
      return;
    }
    int count = cells.of(text, start, end, false).count();
    boolean isOpen = cells.isOpen();
    boolean isAmbiguous = cells.isAmbiguous();
    if (!isOpen && !isAmbiguous && (count == columns || delimiter != '\t')) {
      return;
    }
    boolean isWholeRow = isWholeRow(cells, delimiter, columns);
    if (isOpen) {
      join(cells, delimiter, isWholeRow ? columns : 0);
    } else if (isWholeRow && delimiter == '\t') {
      isLiteral = true;
    } else if (isAmbiguous) {
      throw misplacedQuote();
    }
  }

  /** Makes the next {@link #advance} stay on this line, which must not have been completed. */
  void pushBack() {
    isLineUnused = true;
  }

  byte[] text() {
    return text;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Returns the number of the record's first line. */
  long line() {
    return line;
  }

  /** Says whether the record has no quotes, or only some that are plain characters. */
  boolean isLiteral() {
    return isLiteral;
  }

  boolean startsWith(char first) {
    return start < end && text[start] == first;
  }

  boolean hadMark() {
    return hadMark;
  }

  boolean followsLoneCr() {
    return followsLoneCr;
  }

  Cells cellsBy(Cells cells) {
    return cells.of(text, start, end, isLiteral);
  }

  byte[] copy() {
    return Arrays.copyOfRange(text, start, end);
  }

  /** Takes the number of columns if the first line is a whole row by itself, and else 0. */
  private void join(Cells cells, byte delimiter, int columns) throws IOException {
    end = 0;
    append(lines.buffer(), lines.start(), lines.length());
    do {
      boolean hasLine = lines.advance();
      // Cells with commas are common, so there only the line that follows at once is a sign.
      boolean isSuspect = delimiter == '\t' || lines.number() == line + 1;
      if (!hasLine || (isSuspect && isWholeRow(cells, delimiter, columns))) {
        boolean isNext = lines.number() <= line + (hasLine ? 1 : 0);
        if (columns > 0 && delimiter == '\t' && isNext && !(hasLine && closesQuote(cells))) {
          isLiteral = true;
          isLineUnused = hasLine;
          return;
        }
        throw hasLine ? twoReadings() : neverClosed();
      }
      byte[] ending = lines.endingBefore().getBytes(UTF_8);
      append(ending, 0, ending.length);
      append(lines.buffer(), lines.start(), lines.length());
      cells.continuing(lines.buffer(), lines.start(), lines.end()).count();
      if (cells.isAmbiguous()) {
        throw misplacedQuote();
      }
    } while (cells.isOpen());
  }

  /** Says whether the present line would do as the end of a cell with an open quote. */
  private boolean closesQuote(Cells cells) {
    cells.continuing(lines.buffer(), lines.start(), lines.end()).advance();
    return !cells.isOpen() && !cells.isAmbiguous();
  }

  /** Of the present line, with quotes as plain characters. A comma and a space suggest prose. */
  private boolean isWholeRow(Cells cells, byte delimiter, int columns) {
    if (quotes != null || columns < 2) {
      return false;
    }
    byte[] bytes = lines.buffer();
    int count = 0;
    for (cells.of(bytes, lines.start(), lines.end(), true); cells.advance(); count++) {
      if (delimiter != '\t' && cells.start() < cells.stop() && bytes[cells.start()] == ' ') {
        return false;
      }
    }
    return count == columns;
  }

  private void append(byte[] bytes, int from, int length) {
    if (end + length > Lines.MAX_BYTES) {
      throw new BadRecordException(
          "the record is " + Lines.TOO_LONG + "; is a quote left open?", line);
    } else if (end + length > joined.length) {
      joined = Arrays.copyOf(joined, Math.min(2 * (end + length), Lines.MAX_BYTES));
    }
    System.arraycopy(bytes, from, joined, end, length);
    text = joined;
    start = 0;
    end += length;
  }

  private BadRecordException twoReadings() {
    return new BadRecordException(
        "a quote here either opens a cell that runs into line %d, or is a stray one and these lines are rows of their own; give --quotes standard for the first, or --quotes none for the second"
            .formatted(lines.number()),
        line);
  }

  private BadRecordException neverClosed() {
    return invalid("a quote opens a cell and is never closed");
  }

  private BadRecordException misplacedQuote() {
    return invalid("text follows the closing quote of a cell");
  }

  private BadRecordException invalid(String cause) {
    return new BadRecordException(
        "not valid CSV: "
            + cause
            + "; double each quote inside a cell or, if this table quotes no cells, give --quotes none",
        line);
  }
}
