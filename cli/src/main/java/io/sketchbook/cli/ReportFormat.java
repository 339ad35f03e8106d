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

  String render(Facts facts) throws IOException {
    return json
        ? json(facts)
        : table(facts.all().stream().map(fact -> List.of(label(fact.key()), fact.text())).toList());
  }

  /** JSON has all the facts of each; text has these columns. */
  String renderAll(List<Facts> all, List<String> columns) throws IOException {
    if (json) {
      return json(all);
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(columns.stream().map(key -> label(key).toUpperCase(Locale.ROOT)).toList());
    all.forEach(facts -> rows.add(columns.stream().map(facts::text).toList()));
    return all.isEmpty() ? "" : table(rows);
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
    return Ansi.OFF.text(text.replace('|', ' ')).getCJKAdjustedLength();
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
