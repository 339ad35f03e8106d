package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file of tables, and tells their records from all else: what stands above the header,
 * and the same again wherever another export was joined on.
 */
final class TableReader {
  private static final int MAX_TITLE_BYTES = 1 << 14;

  private final TableOptions options;
  private final Rows rows;
  private final RecordBatcher batcher;
  private final HeaderSearch search;

  /** The last few rows that are the title of another export if its header follows. */
  private final List<Held> held = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Held(byte[] text, long line, boolean isLiteral) {}

  TableReader(TableOptions options, Lines lines, RecordBatcher batcher) {
    this.options = options;
    this.batcher = batcher;
    rows = new Rows(lines, options.quotes());
    search = new HeaderSearch(options.columns(), options.delimiter());
  }

  void read() throws IOException {
    Header header = findHeader();
    try {
      while (header != null) {
        header = readTable(header);
      }
    } finally {
      releaseHeld();
    }
  }

  /** A comment or a lone word that has the names is a title if the next row has them too. */
  private @Nullable Header findHeader() throws IOException {
    Header header = null;
    while (rows.advance()) {
      if (header == null && search.takeSepLine(rows)) {
        continue;
      } else if (header == null) {
        search.complete(rows);
        header = search.offer(rows);
      } else if (rows.cellsBy(new Cells(header.delimiter)).countFilled() > 0) {
        Header next = search.read(rows);
        if (next == null || !header.isTitleOf(next)) {
          rows.pushBack();
          return header;
        }
        search.passOver(header);
        header = next;
      }
      if (header != null && !header.isComment() && header.filledColumns() > 1) {
        return header;
      }
    }
    if (header == null) {
      search.finish();
    }
    return header;
  }

  /** Hands on the records under a header, and returns the next header if there is one. */
  private @Nullable Header readTable(Header header) throws IOException {
    batcher.findKeysBy(new ColumnKeys(header, options.columns()));
    batcher.header(header);
    Cells cells = new Cells(header.delimiter);
    boolean allowsLoneCr = true;
    while (rows.advance()) {
      if (rows.start() == rows.end() || isComment(header, cells)) {
        continue;
      }
      rows.complete(cells, header.delimiter, header.columns());
      if (isUnusual(header, cells)) {
        Header next = nextHeader(header, cells);
        if (next != null) {
          held.clear();
          return next;
        } else if (search.takeSepLine(rows) || holdIfTitle(header, cells)) {
          continue;
        }
      }
      if (rows.followsLoneCr() && !allowsLoneCr) {
        throw new BadRecordException(
            "a CR stands outside quotes, in a table whose lines end in LF");
      }
      allowsLoneCr = rows.followsLoneCr();
      releaseHeld();
      batcher.appendRaw(rows.text(), rows.start(), rows.end(), rows.line(), rows.isLiteral());
    }
    return null;
  }

  /** A whole row is a record, even if it starts like the comments above the header. */
  private boolean isComment(Header header, Cells cells) {
    if (!search.sawComments() || !rows.startsWith('#') || header.columns() == 1) {
      return false;
    }
    int count = rows.cellsBy(cells).count();
    return count != header.columns()
        && !cells.isOpen()
        && (count == 1 || Header.isRemark(rows.text(), rows.start(), rows.end()));
  }

  /** Says false, from its first cells alone, for nearly every record. */
  private boolean isUnusual(Header header, Cells cells) {
    rows.cellsBy(cells).advance();
    if (rows.hadMark() || header.mayHaveName(rows.text(), cells.start(), cells.stop())) {
      return true;
    } else if (header.columns() == 1) {
      return false;
    }
    return search.titles() > 0
        ? !cells.advance() || cells.isBlank()
        : cells.stop() >= rows.end() - 1;
  }

  /** Only the same names, or a byte-order mark, show by themselves that a row is a header. */
  private @Nullable Header nextHeader(Header header, Cells cells) {
    if (options.repeatedHeader() == TableOptions.RepeatedHeader.KEY
        || !(rows.hadMark() || mayBeHeader(header, cells))) {
      return null;
    }
    Header next = new Header(rows, header.delimiter);
    next = next.columns() > 1 || header.columns() == 1 ? next : search.widestReading(rows);
    boolean isSure = rows.hadMark() || (next.columns() > 1 && next.hasNamesOf(header));
    if (!next.resembles(header) && !(rows.hadMark() && hasWantedNames(next))) {
      return null;
    } else if (!isSure && options.repeatedHeader() == null) {
      throw new BadRecordException(
          "'%s' is either the header of a joined file, or a record; give --repeated-header skip for the first, or --repeated-header key for the second"
              .formatted(excerpt(new String(next.text, UTF_8))),
          next.line);
    } else if (!next.hasAll(options.columns())) {
      throw next.lacking(options.columns());
    }
    return next;
  }

  private boolean hasWantedNames(Header row) {
    return !options.columns().isEmpty() && row.hasAll(options.columns());
  }

  /** Most rows have too few of the names, and that is cheaper to see than to read them. */
  private boolean mayBeHeader(Header header, Cells cells) {
    int count = 0;
    int named = 0;
    for (rows.cellsBy(cells); cells.advance(); count++) {
      boolean isNamed =
          !cells.isBlank() && header.mayHaveName(rows.text(), cells.start(), cells.stop());
      named += isNamed ? 1 : 0;
    }
    return (count == 1 && header.columns() > 1)
        ? search.maySplit(rows)
        : 2 * named > Math.min(count, header.filledColumns());
  }

  /** A title is one cell. If it is padded to a whole row, it must begin as the first one did. */
  private boolean holdIfTitle(Header header, Cells cells) throws IOException {
    if (search.titles() == 0 || header.columns() == 1) {
      return false;
    }
    int filled = rows.cellsBy(cells).countFilled();
    rows.cellsBy(cells).advance();
    boolean isShort = rows.end() - rows.start() <= MAX_TITLE_BYTES;
    if (filled != 1 || !isShort || (!search.startsLikeATitle(cells.decoded()) && cells.advance())) {
      return filled == 0;
    } else if (held.size() == search.titles()) {
      release(held.remove(0));
    }
    held.add(new Held(rows.copy(), rows.line(), rows.isLiteral()));
    return true;
  }

  private void release(Held row) throws IOException {
    batcher.appendRaw(row.text, 0, row.text.length, row.line, row.isLiteral);
  }

  private void releaseHeld() throws IOException {
    if (!held.isEmpty()) {
      for (Held row : held) {
        release(row);
      }
      held.clear();
    }
  }
}
