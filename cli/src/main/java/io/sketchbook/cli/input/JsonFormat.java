package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Takes keys from a top-level field: a string's UTF-8, or a number or boolean as written. */
public final class JsonFormat extends RecordFormat {
  private static final String REMEDY = "; give one JSON object a line, as jq -c does";

  private final JsonFactory json = new JsonFactory();
  private final List<String> names = new ArrayList<>();
  private final String field;

  public JsonFormat(String field) {
    this.field = field;
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      try (JsonParser parser = json.createParser(lines.buffer(), lines.start(), lines.length())) {
        if (parser.nextToken() != null) {
          byte[] key = keyOf(parser).getBytes(UTF_8);
          batcher.append(key, 0, key.length, lines.buffer(), lines.start(), lines.length());
        }
      } catch (JsonProcessingException e) {
        String cause = e.getOriginalMessage().replaceFirst(" \\((start marker|for).*", "");
        throw new BadRecordException("not valid JSON (" + cause + ")" + REMEDY);
      }
    }
  }

  private String keyOf(JsonParser parser) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new BadRecordException("not a JSON object" + REMEDY);
    }
    String key = null;
    names.clear();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      names.add(name);
      JsonToken value = parser.nextToken();
      if (!name.equals(field)) {
        parser.skipChildren();
      } else if (key != null) {
        throw new BadRecordException("the field '" + field + "' appears twice");
      } else if (value.isScalarValue() && value != JsonToken.VALUE_NULL) {
        key = parser.getText();
      } else {
        throw new BadRecordException(
            "the field '" + field + "' must be a string, a number or a boolean");
      }
    }
    if (parser.nextToken() != null) {
      throw new BadRecordException("more follows the object" + REMEDY);
    }
    if (key == null) {
      throw new BadRecordException(
          "there is no field '" + field + "'; the object has " + excerpt(names));
    }
    return key;
  }
}
