package io.sketchbook.cli.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.report.Report.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The option {@code --json}, and the layout of reports as aligned text or as JSON. */
public final class ReportFormat {
  @Option(names = "--json", description = "Print JSON, with exact numbers.")
  private boolean json;

  public boolean isJson() {
    return json;
  }

  /** Lays out one report. As text, its single values come first, and then any table. */
  public String render(Report report) throws IOException {
    if (json) {
      return json(report);
    }
    List<List<String>> pairs = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (Field field : report.fields()) {
      if (field.value() instanceof Report.Table table) {
        parts.add(
            renderAll(
                table.rows(), table.rows().get(0).fields().stream().map(Field::key).toList()));
      } else {
        pairs.add(List.of(label(field.key()), field.text()));
      }
    }
    if (!pairs.isEmpty()) {
      parts.add(0, table(pairs));
    }
    return String.join("\n", parts);
  }

  /**
   * Lays out one row for each report. JSON has every field. Text has the given columns, less those
   * that are absent or false in every row.
   */
  public String renderAll(List<Report> all, List<String> columns) throws IOException {
    if (json) {
      return json(all);
    }
    List<String> shown =
        columns.stream()
            .filter(key -> all.stream().anyMatch(report -> hasValue(report, key)))
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(shown.stream().map(key -> label(key).toUpperCase(Locale.ROOT)).toList());
    all.forEach(report -> rows.add(shown.stream().map(report::text).toList()));
    return all.isEmpty() ? "" : table(rows);
  }

  private static boolean hasValue(Report report, String key) {
    return report.value(key).filter(value -> !value.equals(false)).isPresent();
  }

  private static String label(String key) {
    return key.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }

  private static String table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Display.width(row.get(i)));
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        String cell = row.get(i);
        table.append(cell);
        table.append(
            i == widths.length - 1 ? "\n" : " ".repeat(widths[i] - Display.width(cell) + 2));
      }
    }
    return table.toString();
  }

  private static String json(Object value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(text)) {
      write(out, value);
    }
    return text + "\n";
  }

  private static void write(JsonGenerator out, Object value) throws IOException {
    if (value instanceof Report report) {
      out.writeStartObject();
      for (Field field : report.fields()) {
        out.writeFieldName(field.key());
        write(out, field.value());
      }
      out.writeEndObject();
    } else if (value instanceof Report.Table table) {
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
