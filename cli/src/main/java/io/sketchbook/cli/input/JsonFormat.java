package io.sketchbook.cli.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.List;

/** One JSON object a line. */
public final class JsonFormat extends RecordFormat {
  private static final int MAX_DEPTH = 1000;

  /** A record's length is the only limit to its values. Python writes NaN and Infinity. */
  private final JsonFactory json =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(Lines.MAX_BYTES)
                  .maxNameLength(Lines.MAX_BYTES)
                  .build())
          .build();

  private final List<String> fields;

  /** Takes the fields that are the parts of the key, and then any group. */
  public JsonFormat(List<String> fields) {
    this.fields = fields;
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    batcher.findKeysBy((records, batch) -> new FieldKeys(json, fields, records, batch).findAll());
    while (lines.advance()) {
      if (!Bytes.isBlank(lines.buffer(), lines.start(), lines.end())) {
        batcher.appendRaw(lines.buffer(), lines.start(), lines.end(), lines.number(), false);
      }
    }
  }
}
