package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header of a table, and with it the delimiter: the first row that has the wanted names,
 * below any title, comments or {@code sep=} line.
 */
final class HeaderSearch {
  static final int MAX_LINES = 100;

  private static final String USUAL_DELIMITERS = ",;\t|";
  private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([\t -!#-~])\"?[,;\t]*");

  /** The names, or none if the key is the whole record. */
  private final List<String> wanted;

  private final @Nullable Byte given;
  private String delimiters = USUAL_DELIMITERS;
  private @Nullable Header above;
  private @Nullable Header widest;
  private final Set<String> titleWords = new HashSet<>();
  private int titles;
  private boolean sawComments;

  HeaderSearch(List<String> wanted, @Nullable Byte given) {
    this.wanted = wanted;
    this.given = given;
    delimiters = given == null ? delimiters : Character.toString(given);
  }

  /** Says whether a row only names the delimiter for spreadsheets, and if so takes note of that. */
  boolean takeSepLine(Rows row) {
    int length = Math.min(row.end() - row.start(), 1000);
    int head = row.start() + Math.min(length, "\"sep=".length());
    if (Bytes.find(row.text(), '=', row.start(), head) == head) {
      return false;
    }
    var sep = SEP_LINE.matcher(new String(row.text(), row.start(), length, ISO_8859_1));
    if (sep.matches() && given == null) {
      delimiters = sep.group(1);
    }
    return sep.matches();
  }

  /** Completes a row whose delimiter is not yet known, since a name may have a line break. */
  void complete(Rows row) throws IOException {
    byte delimiter = widestReading(row).delimiter;
    Cells cells = row.cellsBy(new Cells(delimiter));
    cells.count();
    if (cells.isOpen() && !row.startsWith('#')) {
      row.complete(cells, delimiter, 0);
    }
  }

  /** Returns the row as a header, or null if it lacks a name. Throws if two readings fit. */
  @Nullable Header read(Rows row) {
    List<Header> readings = readings(row).filter(header -> header.hasAll(wanted)).toList();
    List<Header> split = readings.stream().filter(header -> header.columns() > 1).toList();
    if (split.size() > 1) {
      throw new BadRecordException(
          "the header fits both --delimiter %s, as %s, and --delimiter %s, as %s; give one of those"
              .formatted(
                  split.get(0).describeDelimiter(),
                  excerpt(split.get(0).names),
                  split.get(1).describeDelimiter(),
                  excerpt(split.get(1).names)),
          row.line());
    }
    return split.isEmpty() ? readings.stream().findFirst().orElse(null) : split.get(0);
  }

  /** Returns the next row as the header, or null. Throws once it is plain that none will come. */
  @Nullable Header offer(Rows row) {
    Header widestHere = widestReading(row);
    if (widestHere.columns() > Header.MAX_COLUMNS) {
      throw new BadRecordException("the table has more than the limit of 100,000 columns");
    }
    boolean isBlank = widestHere.filledColumns() == 0;
    Header header = isBlank ? null : read(row);
    // Below a row that is as wide, the name is only a value in a table that lacks it.
    if (header != null && (above == null || above.filledColumns() < header.filledColumns())) {
      return header;
    }
    boolean isTable =
        above != null
            && above.filledColumns() > 2
            && above.filledColumns() == widestHere.filledColumns();
    passOver(widestHere);
    if (isTable || row.line() > MAX_LINES) {
      finish();
    }
    return null;
  }

  /** Notes a row that stands above the header. */
  void passOver(Header row) {
    boolean isBlank = row.filledColumns() == 0;
    sawComments |= row.isComment();
    if (isBlank || row.isComment()) {
      above = null;
    } else {
      titles++;
      titleWords.add(firstWord(row.names.get(0)));
      above = above == null || row.filledColumns() > above.filledColumns() ? row : above;
    }
    if (!isBlank
        && (widest == null || widest.isComment() || row.filledColumns() > widest.filledColumns())) {
      widest = row;
    }
  }

  /** Throws that the header was not found, unless there was no text but comments. */
  void finish() {
    if (widest != null && (titles > 0 || widest.columns() > 1)) {
      throw widest.lacking(wanted);
    }
  }

  /** Returns the number of rows above the header, without comments and blank ones. */
  int titles() {
    return titles;
  }

  boolean startsLikeATitle(String cell) {
    String word = firstWord(cell);
    return !word.isEmpty() && titleWords.contains(word);
  }

  /** Says whether any of the delimiters that a header could have is in a row. */
  boolean maySplit(Rows row) {
    for (int i = 0; i < delimiters.length(); i++) {
      if (Bytes.find(row.text(), delimiters.charAt(i), row.start(), row.end()) < row.end()) {
        return true;
      }
    }
    return false;
  }

  boolean sawComments() {
    return sawComments;
  }

  /** Returns the reading with the most columns, by the first delimiter that gives as many. */
  Header widestReading(Rows row) {
    return readings(row).max(Comparator.comparingInt(Header::columns)).orElseThrow();
  }

  private static String firstWord(String cell) {
    int end = 0;
    while (end < cell.length() && Character.isLetter(cell.charAt(end))) {
      end++;
    }
    return cell.substring(0, end);
  }

  private Stream<Header> readings(Rows row) {
    return delimiters.chars().mapToObj(delimiter -> new Header(row, (byte) delimiter));
  }
}
