package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One reading of a row as the header of a table: its delimiter, and its names. */
final class Header {
  static final int MAX_COLUMNS = 100_000;

  private static final int SKETCH_BITS = 1 << 15;
  private static final int SKETCHED_BYTES = 4;

  final byte[] text;
  final long line;
  final byte delimiter;
  final List<String> names = new ArrayList<>();

  /** The names as they are compared, whatever their case and the spaces round them. */
  private final List<String> looseNames = new ArrayList<>();

  /** Has a bit for the length and ending of each name, which rules most rows out as headers. */
  private final BitSet nameSketches = new BitSet(SKETCH_BITS);

  private final int filledColumns;

  /** Reads no more than one name beyond the limit. */
  Header(Rows row, byte delimiter) {
    this.delimiter = delimiter;
    text = row.copy();
    line = row.line();
    Cells cells = new Cells(delimiter).of(text, 0, text.length, row.isLiteral());
    while (names.size() <= MAX_COLUMNS && cells.advance()) {
      names.add(cells.decoded());
      looseNames.add(loose(cells.decoded()));
      nameSketches.set(sketchOf(text, cells.start(), cells.stop()));
    }
    filledColumns = looseNames.size() - Collections.frequency(looseNames, "");
  }

  int columns() {
    return names.size();
  }

  int filledColumns() {
    return filledColumns;
  }

  boolean isComment() {
    return text.length > 0 && text[0] == '#';
  }

  /** Says whether a row starts as a comment does and a name or a value, such as #12, does not. */
  static boolean isRemark(byte[] row, int from, int to) {
    return to - from > 1 && row[from] == '#' && (row[from + 1] == ' ' || row[from + 1] == '#');
  }

  /** Says whether this row is only a title, given that the next one could be the header too. */
  boolean isTitleOf(Header next) {
    return isRemark(text, 0, text.length)
        || (isComment() && columns() == 1)
        || (next.filledColumns() > filledColumns() && !looseNames.get(0).isEmpty());
  }

  boolean hasNamesOf(Header other) {
    return looseNames.equals(other.looseNames);
  }

  boolean hasAll(List<String> wanted) {
    return wanted.stream().map(Header::loose).allMatch(looseNames::contains);
  }

  /** Returns the index of a name that this header has. Its exact spelling goes before any other. */
  int indexOf(String wanted) {
    boolean isExact = names.contains(wanted);
    List<String> among = isExact ? names : looseNames;
    String name = isExact ? wanted : loose(wanted);
    if (among.indexOf(name) != among.lastIndexOf(name)) {
      throw new BadRecordException(
          "several columns are named '" + wanted + "'; rename the others", line);
    }
    return among.indexOf(name);
  }

  /** Says, quickly, whether a cell may be one of the names. */
  boolean mayHaveName(byte[] row, int from, int to) {
    return nameSketches.get(sketchOf(row, from, to));
  }

  /**
   * Says whether most of this header's names are another's too, as in two exports of one table.
   * Names without a letter do not count, since numbers are values as well.
   */
  boolean resembles(Header other) {
    Set<String> theirs = new HashSet<>(other.looseNames);
    long shared =
        looseNames.stream()
            .filter(name -> theirs.contains(name) && name.chars().anyMatch(Character::isLetter))
            .count();
    return hasNamesOf(other)
        || (shared > 1 && 2 * shared > Math.min(filledColumns(), other.filledColumns()));
  }

  /** Throws unless this table's records can be printed under another header. */
  void requireLike(Header first) {
    if (!hasNamesOf(first)) {
      throw unlike("the columns are %s, but the first file's are %s", names, first.names);
    } else if (delimiter != first.delimiter) {
      throw unlike(
          "the delimiter is %s, but the first file's is %s",
          describeDelimiter(), first.describeDelimiter());
    }
  }

  /** Returns the error for a header that lacks one of some names. */
  BadRecordException lacking(List<String> wanted) {
    String absent =
        wanted.stream().filter(name -> !hasAll(List.of(name))).findFirst().orElse(wanted.get(0));
    if (!Bytes.isUtf8(text, 0, text.length)) {
      return new BadRecordException(
          "the header is not UTF-8, so '%s' is not found in it; name its charset, as in --encoding windows-1252"
              .formatted(absent),
          line);
    }
    return new BadRecordException(
        "there is no column '%s'; the header has %s%s"
            .formatted(
                absent,
                excerpt("'" + String.join("', '", names) + "'"),
                columns() == 1 ? "; is --delimiter right?" : ""),
        line);
  }

  /** Returns the delimiter as {@code --delimiter} takes it. */
  String describeDelimiter() {
    return delimiter == '\t' ? "tab" : "'" + (char) delimiter + "'";
  }

  private BadRecordException unlike(String format, Object ours, Object theirs) {
    return new BadRecordException(
        String.format(format, excerpt(ours), excerpt(theirs))
            + "; give such files to separate runs",
        line);
  }

  private static String loose(String name) {
    String bare = name.replace('\u00a0', ' ').strip();
    bare = bare.length() > 1 && bare.startsWith("#") ? bare.substring(1).strip() : bare;
    return Normalizer.normalize(bare, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  private static int sketchOf(byte[] bytes, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && bytes[start] == ' ') {
      start++;
    }
    while (start < end && bytes[end - 1] == ' ') {
      end--;
    }
    // The last few bytes tell most values from a name, and cost the same for a cell of any length.
    int sketch = end - start;
    for (int at = Math.max(start, end - SKETCHED_BYTES); at < end; at++) {
      sketch = sketch * 37 + (bytes[at] | 0x20);
    }
    return sketch & (SKETCH_BITS - 1);
  }
}
