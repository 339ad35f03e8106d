package io.sketchbook.cli.input;

import java.io.IOException;
import java.util.List;

/** One JSON object a line. */
public final class JsonFormat extends RecordFormat {
  private final List<String> fields;

  /** Takes the fields that are the parts of the key, and then any group. */
  public JsonFormat(List<String> fields) {
    this.fields = fields;
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    FieldPaths paths = FieldPaths.of(fields);
    batcher.findKeysBy((records, batch) -> new FieldKeys(fields, paths, records, batch).findAll());
    while (lines.advance()) {
      if (!Bytes.isBlank(lines.buffer(), lines.start(), lines.end())) {
        batcher.appendRaw(lines.buffer(), lines.start(), lines.end(), lines.number(), false);
      }
    }
  }
}
