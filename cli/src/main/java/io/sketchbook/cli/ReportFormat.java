package io.sketchbook.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sketchbook.cli.Facts.Fact;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;

/** Lays facts out as aligned text or as JSON. */
final class ReportFormat {
  @Option(names = "--json", description = "Print JSON, with exact numbers.")
  private boolean json;

  boolean isJson() {
    return json;
  }

  /** Text has the single values first, and then any table. */
  String render(Facts facts) throws IOException {
    if (json) {
      return json(facts);
    }
    List<List<String>> pairs = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (Fact fact : facts.all()) {
      if (fact.value() instanceof Facts.Table table) {
        parts.add(
            renderAll(table.rows(), table.rows().get(0).all().stream().map(Fact::key).toList()));
      } else {
        pairs.add(List.of(label(fact.key()), fact.text()));
      }
    }
    if (!pairs.isEmpty()) {
      parts.add(0, table(pairs));
    }
    return String.join("\n", parts);
  }

  /** JSON has all the facts of each. Text has these columns, less those with nothing to tell. */
  String renderAll(List<Facts> all, List<String> columns) throws IOException {
    if (json) {
      return json(all);
    }
    List<String> shown =
        columns.stream().filter(key -> all.stream().anyMatch(facts -> tells(facts, key))).toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(shown.stream().map(key -> label(key).toUpperCase(Locale.ROOT)).toList());
    all.forEach(facts -> rows.add(shown.stream().map(facts::text).toList()));
    return all.isEmpty() ? "" : table(rows);
  }

  private static boolean tells(Facts facts, String key) {
    return facts.value(key).filter(value -> !value.equals(false)).isPresent();
  }

  private static String label(String key) {
    return key.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }

  private static String table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        String cell = row.get(i);
        table.append(cell);
        table.append(i == widths.length - 1 ? "\n" : " ".repeat(widths[i] - width(cell) + 2));
      }
    }
    return table.toString();
  }

  /** Counts two columns for a wide character. Without its bars, no text is picocli's markup. */
  private static int width(String text) {
    return text.chars().allMatch(c -> c < 0x80)
        ? text.length()
        : Ansi.OFF.text(text.replace('|', ' ')).getCJKAdjustedLength();
  }

  private static String json(Object value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(text)) {
      write(out, value);
    }
    return text + "\n";
  }

  private static void write(JsonGenerator out, Object value) throws IOException {
    if (value instanceof Facts facts) {
      out.writeStartObject();
      for (Fact fact : facts.all()) {
        out.writeFieldName(fact.key());
        write(out, fact.value());
      }
      out.writeEndObject();
    } else if (value instanceof Facts.Table table) {
      write(out, table.rows());
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(out, item);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value instanceof Duration ? value.toString() : value);
    }
  }
}
