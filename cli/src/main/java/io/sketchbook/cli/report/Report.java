package io.sketchbook.cli.report;

import io.sketchbook.cli.console.Display;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Named values in the order in which they were first put, for {@code ReportFormat} to lay out. */
public final class Report {
  /** A named value, exact for JSON and as text for people. */
  record Field(String key, Object value, String text) {}

  /** A value that people see as a table. Its rows have the same keys. */
  record Table(List<Report> rows) {}

  private final Map<String, Field> fields = new LinkedHashMap<>();

  Collection<Field> fields() {
    return fields.values();
  }

  public Optional<Object> value(String key) {
    return Optional.ofNullable(fields.get(key)).map(Field::value);
  }

  String text(String key) {
    Field field = fields.get(key);
    return field == null ? "-" : field.text();
  }

  /** Puts a size, which people see with a unit. */
  public Report putBytes(String key, long bytes) {
    return put(key, bytes, Display.bytes(bytes));
  }

  public Report put(String key, Object value) {
    return put(key, value, Display.value(value));
  }

  public Report put(String key, Object value, String text) {
    fields.put(key, new Field(key, value, text));
    return this;
  }

  public Report putShare(String key, double share) {
    return put(key, share, Display.percent(share));
  }

  public Report putTable(String key, List<Report> rows) {
    return put(key, new Table(rows), "");
  }
}
