package io.sketchbook.bench.harness;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A Markdown table, which has the columns that any of its rows has. */
final class Table {
  private record Row(String label, Map<String, String> cells) {}

  private final String corner;
  private final Set<String> headings = new LinkedHashSet<>();
  private final List<Row> rows = new ArrayList<>();

  Table(String corner) {
    this.corner = corner;
  }

  void add(String label, Map<String, String> cells) {
    headings.addAll(cells.keySet());
    rows.add(new Row(label, cells));
  }

  /** Returns a blank line and the table, or nothing if it has no rows. */
  String markdown() {
    if (rows.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder("\n");
    text.append(line(corner, headings.stream()));
    text.append(line("---", headings.stream().map(heading -> "---:")));
    for (Row row : rows) {
      text.append(line(row.label, headings.stream().map(name -> row.cells.getOrDefault(name, ""))));
    }
    return text.toString();
  }

  private static String line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).collect(joining(" | ", "| ", " |\n"));
  }
}
