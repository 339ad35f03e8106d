package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes keys from a column, and perhaps their groups from another. The parser sees each byte as one
 * character, so keys keep their exact bytes in any encoding. It gets one line at a time, so what it
 * has read is the record as written.
 */
public final class CsvFormat extends RecordFormat {
  private final String column;
  private final @Nullable String groupColumn;
  private final CSVFormat dialect;

  public CsvFormat(String column, @Nullable String groupColumn, char delimiter) {
    this.groupColumn = groupColumn;
    this.column = column;
    dialect = CSVFormat.RFC4180.builder().setDelimiter(delimiter).get();
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    RecordText text = new RecordText(lines);
    int index = -1;
    int groupIndex = -1;
    try (CSVParser parser = dialect.parse(text)) {
      for (CSVRecord record : parser) {
        int length = text.takeRecord();
        if (isBlank(record)) {
          continue;
        }
        if (index < 0) {
          List<String> names = record.stream().map(CsvFormat::decode).toList();
          index = indexOf(column, names);
          groupIndex = groupColumn == null ? -1 : indexOf(groupColumn, names);
          batcher.header(names, text.bytes, length);
        } else if (groupColumn == null) {
          byte[] key = cell(record, index, column);
          batcher.append(key, 0, key.length, text.bytes, 0, length);
        } else {
          byte[] group = cell(record, groupIndex, groupColumn);
          byte[] key = cell(record, index, column);
          batcher.appendPair(group, 0, group.length, key, 0, key.length);
        }
      }
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new BadRecordException(
            "not valid CSV, so check its quotes and --delimiter: " + e.getCause().getMessage());
      }
      throw e.getCause();
    }
  }

  private static byte[] cell(CSVRecord record, int index, String column) {
    if (index >= record.size()) {
      throw new BadRecordException(
          "'%s' is column %d, but this record has only %d"
              .formatted(column, index + 1, record.size()));
    }
    return record.get(index).getBytes(ISO_8859_1);
  }

  /** Spreadsheets save an empty row as delimiters alone. */
  private static boolean isBlank(CSVRecord record) {
    return record.stream().allMatch(String::isBlank);
  }

  private static String decode(String field) {
    return new String(field.getBytes(ISO_8859_1), UTF_8);
  }

  private static int indexOf(String column, List<String> names) {
    int index = names.indexOf(column);
    if (index < 0) {
      throw new BadRecordException(
          "there is no column '%s'; the header has %s%s"
              .formatted(
                  column,
                  excerpt("'" + String.join("', '", names) + "'"),
                  names.size() == 1 ? "; is --delimiter right?" : ""));
    }
    if (index != names.lastIndexOf(column)) {
      throw new BadRecordException("several columns are named '" + column + "'; rename the others");
    }
    return index;
  }

  /** Feeds lines to the parser, and keeps those of the record that it is reading. */
  private static final class RecordText extends Reader {
    private final Lines lines;
    private byte[] bytes = new byte[1024];
    private int length;
    private int served;

    RecordText(Lines lines) {
      this.lines = lines;
    }

    /** Returns the length, less its newline, of the record just parsed, and starts the next. */
    int takeRecord() {
      if (served < length) {
        throw new BadRecordException("a CR stands outside quotes; end lines with LF or CRLF");
      }
      int taken = length - 1;
      length = 0;
      served = 0;
      return taken;
    }

    @Override
    public int read(char[] into, int offset, int room) throws IOException {
      if (served == length && !appendLine()) {
        return -1;
      }
      // The newline goes alone, so that it is left over if the parser ends a record at a CR.
      int count = Math.min(room, Math.max(1, length - 1 - served));
      for (int i = 0; i < count; i++) {
        into[offset + i] = (char) Byte.toUnsignedInt(bytes[served++]);
      }
      return count;
    }

    private boolean appendLine() throws IOException {
      if (!lines.advance()) {
        return false;
      }
      int end = length + lines.length();
      if (end > Lines.MAX_BYTES) {
        throw new BadRecordException("the record is " + Lines.TOO_LONG + "; is a quote left open?");
      }
      if (end >= bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * end);
      }
      System.arraycopy(lines.buffer(), lines.start(), bytes, length, lines.length());
      bytes[end] = '\n';
      length = end + 1;
      return true;
    }

    @Override
    public void close() {}
  }
}
