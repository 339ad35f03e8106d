package io.sketchbook.cli.input;

import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.stream.IntStream;

/** Picks the cells of each record that make up its key, and any group. */
final class ColumnKeys implements RawRecords.KeyFinder {
  private final byte delimiter;
  private final List<String> names;

  /** The column of each value. With none, the key is all cells. */
  private final int[] columns;

  /** The indices of the values, in the order of their columns. */
  private final int[] order;

  ColumnKeys(Header header, List<String> names) {
    this.names = names;
    delimiter = header.delimiter;
    columns = names.stream().mapToInt(header::indexOf).toArray();
    order =
        IntStream.range(0, columns.length)
            .boxed()
            .sorted(comparingInt(i -> columns[i]))
            .mapToInt(i -> i)
            .toArray();
  }

  @Override
  public void findKeys(RawRecords records, RecordBatch batch) {
    Cells cells = new Cells(delimiter);
    while (records.next()) {
      boolean mayBeBlank =
          columns.length == 0
              ? pickAll(records, cells, batch.values)
              : pick(rewind(cells, records), batch.values);
      // Spreadsheets save an empty row as delimiters alone.
      if (mayBeBlank && rewind(cells, records).countFilled() == 0) {
        continue;
      }
      int unset = batch.values.firstUnset();
      if (unset < 0) {
        batch.addValues(records.text(), records.start(), records.end());
      } else {
        addShort(records, batch, unset);
      }
    }
  }

  /** Says whether all the cells that were picked are blank. */
  private boolean pick(Cells cells, Values values) {
    values.clear(columns.length);
    boolean isBlank = true;
    int passed = 0;
    for (int index : order) {
      if (columns[index] >= passed) {
        cells.skip(columns[index] - passed);
        if (!cells.advance()) {
          break;
        }
        passed = columns[index] + 1;
      }
      cells.copyTo(values, index);
      isBlank &= cells.isBlank();
    }
    return isBlank;
  }

  private static boolean pickAll(RawRecords records, Cells cells, Values values) {
    int count = rewind(cells, records).count();
    if (count > Header.MAX_COLUMNS) {
      throw new BadRecordException("the record has more than the limit of 100,000 cells");
    }
    values.clear(count);
    boolean isBlank = true;
    rewind(cells, records);
    for (int i = 0; cells.advance(); i++) {
      cells.copyTo(values, i);
      isBlank &= cells.isBlank();
    }
    return isBlank;
  }

  private void addShort(RawRecords records, RecordBatch batch, int unset) {
    batch.addKeyless(
        records.text(),
        records.start(),
        records.end(),
        () ->
            "'%s' is column %d, but this record has only %d"
                .formatted(
                    names.get(unset),
                    columns[unset] + 1,
                    rewind(new Cells(delimiter), records).count()));
  }

  private static Cells rewind(Cells cells, RawRecords records) {
    return cells.of(records.text(), records.start(), records.end(), records.isLiteral());
  }
}
