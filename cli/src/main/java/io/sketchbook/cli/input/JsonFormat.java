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
import org.jspecify.annotations.Nullable;

/**
 * Takes keys from a top-level field, and perhaps their groups from another: a string's UTF-8, or a
 * number or boolean as written.
 */
public final class JsonFormat extends RecordFormat {
  private static final String REMEDY = "; give one JSON object a line, as jq -c does";

  private final JsonFactory json = new JsonFactory();
  private final List<String> names = new ArrayList<>();
  private final String field;
  private final @Nullable String groupField;

  public JsonFormat(String field, @Nullable String groupField) {
    this.field = field;
    this.groupField = groupField;
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      try (JsonParser parser = json.createParser(lines.buffer(), lines.start(), lines.length())) {
        if (parser.nextToken() != null) {
          readObject(parser, lines, batcher);
        }
      } catch (JsonProcessingException e) {
        String cause = e.getOriginalMessage().replaceFirst(" \\((start marker|for).*", "");
        throw new BadRecordException("not valid JSON (" + cause + ")" + REMEDY);
      }
    }
  }

  private void readObject(JsonParser parser, Lines lines, RecordBatcher batcher)
      throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new BadRecordException("not a JSON object" + REMEDY);
    }
    String keyText = null;
    String groupText = null;
    names.clear();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      names.add(name);
      parser.nextToken();
      keyText = name.equals(field) ? valueOf(name, parser, keyText) : keyText;
      groupText = name.equals(groupField) ? valueOf(name, parser, groupText) : groupText;
      parser.skipChildren();
    }
    if (parser.nextToken() != null) {
      throw new BadRecordException("more follows the object" + REMEDY);
    }
    byte[] key = bytesOf(field, keyText);
    if (groupField == null) {
      batcher.append(key, 0, key.length, lines.buffer(), lines.start(), lines.length());
    } else {
      byte[] group = bytesOf(groupField, groupText);
      batcher.appendPair(group, 0, group.length, key, 0, key.length);
    }
  }

  private static String valueOf(String name, JsonParser parser, @Nullable String earlier)
      throws IOException {
    if (earlier != null) {
      throw new BadRecordException("the field '" + name + "' appears twice");
    }
    if (!parser.currentToken().isScalarValue() || parser.hasToken(JsonToken.VALUE_NULL)) {
      throw new BadRecordException(
          "the field '" + name + "' must be a string, a number or a boolean");
    }
    return parser.getText();
  }

  private byte[] bytesOf(String name, @Nullable String value) {
    if (value == null) {
      throw new BadRecordException(
          "there is no field '" + name + "'; the object has " + excerpt(names));
    }
    return value.getBytes(UTF_8);
  }
}
