package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file of tables, and tells their records from all else: what stands above the header,
 * and the same again wherever another export was joined on.
 */
final class TableReader {
  private final TableOptions options;
  private final Rows rows;
  private final RecordBatcher batcher;
  private final HeaderSearch search;

  /** Rows of one cell, which are the title of another export if its header follows. */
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
    while (header != null) {
      header = readTable(header);
    }
  }

  /** A comment or a lone word that has the names is a title if the next row has them too. */
  private @Nullable Header findHeader() throws IOException {
    Header header = null;
    while (rows.advance()) {
      if (search.takeSepLine(rows)) {
        continue;
      } else if (header == null) {
        search.complete(rows);
        header = search.offer(rows);
      } else if (rows.cellsBy(new Cells(header.delimiter)).countFilled() > 0) {
        Header next = search.read(rows);
        if (next == null || !outranks(next, header)) {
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

  private static boolean outranks(Header next, Header first) {
    return next.filledColumns() > first.filledColumns() || first.isComment();
  }

  /** Hands on the records under a header, and returns the next header if there is one. */
  private @Nullable Header readTable(Header header) throws IOException {
    batcher.findKeysBy(new ColumnKeys(header, options.columns()));
    batcher.header(header);
    Cells cells = new Cells(header.delimiter);
    boolean allowsLoneCr = true;
    while (rows.advance()) {
      if (search.sawComments()
          && rows.start() < rows.end()
          && rows.text()[rows.start()] == '#'
          && isComment(header, cells)) {
        continue;
      }
      rows.complete(cells, header.delimiter, header.columns());
      if (isUnusual(header, cells)) {
        Header next = nextHeader(header);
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
    releaseHeld();
    return null;
  }

  /** A whole row is a record, even if it starts like the comments above the header. */
  private boolean isComment(Header header, Cells cells) {
    return header.columns() > 1 && rows.cellsBy(cells).count() != header.columns();
  }

  /** Says false, from its first cell alone, for nearly every record. */
  private boolean isUnusual(Header header, Cells cells) {
    rows.cellsBy(cells).advance();
    if (rows.hadMark() || header.mayHaveName(rows.text(), cells.start(), cells.stop())) {
      return true;
    } else if (header.columns() == 1) {
      return false;
    }
    return search.sawTitles()
        ? !cells.advance() || cells.isBlank()
        : cells.stop() >= rows.end() - 1;
  }

  private @Nullable Header nextHeader(Header header) {
    // Most rows have too few of the names, and that is cheaper to see than to read them.
    Cells cells = rows.cellsBy(new Cells(header.delimiter));
    int count = 0;
    int named = 0;
    for (; cells.advance(); count++) {
      named += header.mayHaveName(rows.text(), cells.start(), cells.stop()) ? 1 : 0;
    }
    if (count > 1 && 2 * named <= Math.min(count, header.columns()) && !rows.hadMark()) {
      return null;
    }
    Header next = new Header(rows, header.delimiter);
    next = next.columns() > 1 ? next : search.widestReading(rows);
    if (!next.resembles(header) || options.repeatedHeader() == TableOptions.RepeatedHeader.KEY) {
      return null;
    } else if (!next.hasAll(options.columns())) {
      throw next.lacking(options.columns());
    } else if (next.columns() == 1 && options.repeatedHeader() == null && !rows.hadMark()) {
      throw new BadRecordException(
          "'%s' is either the header of a joined file, or a key; give --repeated-header skip for the first, or --repeated-header key for the second"
              .formatted(excerpt(next.names.get(0))));
    }
    return next;
  }

  private boolean holdIfTitle(Header header, Cells cells) throws IOException {
    if (!search.sawTitles() || header.columns() == 1 || rows.cellsBy(cells).countFilled() > 1) {
      return false;
    } else if (held.size() == HeaderSearch.MAX_LINES) {
      releaseHeld();
    }
    held.add(new Held(rows.copy(), rows.line(), rows.isLiteral()));
    return true;
  }

  private void releaseHeld() throws IOException {
    if (!held.isEmpty()) {
      for (Held row : held) {
        batcher.appendRaw(row.text, 0, row.text.length, row.line, row.isLiteral);
      }
      held.clear();
    }
  }
}
