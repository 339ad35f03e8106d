package io.sketchbook.bench.harness;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A Markdown table, which has the columns that any of its rows has. */
public final class Table {
  private record Row(String label, Map<String, String> cells) {}

  private final String corner;
  private final Set<String> columns;
  private final List<Row> rows = new ArrayList<>();

  Table(String corner, List<String> firstColumns) {
    this.corner = corner;
    columns = new LinkedHashSet<>(firstColumns);
  }

  public Table(String corner, String... columns) {
    this(corner, List.of(columns));
  }

  /** Writes a figure with three digits, or all of its whole part. */
  public static String number(double value) {
    return String.format(Locale.ROOT, value >= 99.95 ? "%,.0f" : "%.3g", value);
  }

  /** Adds a row with a cell for each column. */
  public void add(String label, String... cells) {
    Map<String, String> named = new HashMap<>();
    for (String column : columns) {
      named.put(column, cells[named.size()]);
    }
    add(label, named);
  }

  public String section(String title) {
    return heading(title) + markdown();
  }

  static String heading(String title) {
    return "\n### " + title + "\n";
  }

  void add(String label, Map<String, String> cells) {
    columns.addAll(cells.keySet());
    rows.add(new Row(label, cells));
  }

  /** Returns a blank line and the table, or nothing if it has no rows. */
  String markdown() {
    if (rows.isEmpty()) {
      return "";
    }
    List<String> headings = columns.stream().filter(this::isUsed).toList();
    StringBuilder text = new StringBuilder("\n");
    text.append(line(corner, headings.stream()));
    text.append(line("---", headings.stream().map(heading -> "---:")));
    for (Row row : rows) {
      text.append(line(row.label, headings.stream().map(name -> row.cells.getOrDefault(name, ""))));
    }
    return text.toString();
  }

  private boolean isUsed(String column) {
    return rows.stream().anyMatch(row -> row.cells.containsKey(column));
  }

  private static String line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).collect(joining(" | ", "| ", " |\n"));
  }
}
