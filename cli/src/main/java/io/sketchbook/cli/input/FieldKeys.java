package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Picks the fields of each JSON record that make up its key, and any group: a string's UTF-8, or a
 * number or boolean as written. One parser reads all records of a batch.
 *
 * <p>A dot in a field's name leads into an object or array. A name may have dots of its own too,
 * and then the field that is nested least is taken.
 */
final class FieldKeys {
  private static final String REMEDY = "; give one JSON object a line, as jq -c does";
  private static final int NOT_FOUND = Integer.MAX_VALUE;

  private final JsonFactory json;
  private final String[] paths;
  private final RawRecords records;
  private final RecordBatch batch;

  /** For each path, at what depth it was found in this record. */
  private final int[] depths;

  FieldKeys(JsonFactory json, List<String> paths, RawRecords records, RecordBatch batch) {
    this.json = json;
    this.paths = paths.toArray(String[]::new);
    this.records = records;
    this.batch = batch;
    depths = new int[paths.size()];
  }

  void findAll() {
    try (JsonParser parser = json.createParser(records.text(), 0, records.textLength())) {
      while (records.next()) {
        readRecord(parser);
      }
    } catch (StreamConstraintsException e) {
      throw new BadRecordException("its JSON is nested deeper than the limit of 1,000");
    } catch (JsonProcessingException e) {
      throw invalid(e.getLocation() == null ? records.end() : e.getLocation().getByteOffset());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void readRecord(JsonParser parser) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      String remedy =
          parser.hasToken(JsonToken.START_ARRAY) ? "; pipe an array through jq -c '.[]'" : REMEDY;
      throw new BadRecordException("not a JSON object" + remedy);
    }
    batch.values.clear(paths.length);
    Arrays.fill(depths, NOT_FOUND);
    readMembers(parser, "", 0);
    int end = (int) parser.currentLocation().getByteOffset();
    if (end > records.end()) {
      throw invalid(end);
    } else if (!Bytes.isBlank(records.text(), end, records.end())) {
      throw new BadRecordException("more follows the object" + REMEDY);
    }
    int unset = batch.values.firstUnset();
    if (unset < 0) {
      batch.addValues(records.text(), records.start(), records.end());
    } else {
      batch.addKeyless(records.text(), records.start(), records.end(), () -> whyUnset(unset));
    }
  }

  /** Reads the object or array that has just begun, and to which the prefix of a path leads. */
  private void readMembers(JsonParser parser, String prefix, int depth) throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        readMember(parser, prefix, Integer.toString(index), depth);
      }
    } else {
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        readMember(parser, prefix, name, depth);
      }
    }
  }

  private void readMember(JsonParser parser, String prefix, String name, int depth)
      throws IOException {
    int end = prefix.length() + name.length();
    String inner = null;
    for (int i = 0; i < paths.length; i++) {
      String path = paths[i];
      boolean mayMatch = path.length() == end || (path.length() > end && path.charAt(end) == '.');
      if (mayMatch && path.startsWith(name, prefix.length()) && path.startsWith(prefix)) {
        if (path.length() == end) {
          take(parser, i, depth);
        } else {
          inner = path.substring(0, end + 1);
        }
      }
    }
    if (inner != null && parser.currentToken().isStructStart()) {
      readMembers(parser, inner, depth + 1);
    } else {
      parser.skipChildren();
    }
  }

  private void take(JsonParser parser, int index, int depth) throws IOException {
    if (depth == depths[index]) {
      throw new BadRecordException("the field '" + paths[index] + "' appears twice");
    } else if (depth > depths[index]) {
      return;
    } else if (!parser.currentToken().isScalarValue()) {
      throw new BadRecordException(
          "the field '%1$s' must be a string, a number or a boolean; name a field in it, as in %1$s.id"
              .formatted(paths[index]));
    }
    depths[index] = depth;
    char[] text = parser.getTextCharacters();
    int start = parser.getTextOffset();
    // NaN is how Python writes a value that is missing.
    if (parser.hasToken(JsonToken.VALUE_NULL)
        || (parser.currentToken().isNumeric() && text[start] == 'N')) {
      batch.values.set(index, records.text(), 0, -1);
    } else {
      batch.values.setEncoded(index, text, start, start + parser.getTextLength());
    }
  }

  private String whyUnset(int index) {
    if (depths[index] != NOT_FOUND) {
      return "the field '" + paths[index] + "' is null";
    }
    List<String> names = new ArrayList<>();
    try (JsonParser parser =
        json.createParser(records.text(), records.start(), records.end() - records.start())) {
      for (parser.nextToken();
          parser.nextFieldName() != null && names.size() < 100;
          parser.skipChildren()) {
        names.add(parser.currentName());
        parser.nextToken();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "there is no field '" + paths[index] + "'; the object has " + excerpt(names);
  }

  /** The parser's own words would name its classes and settings. */
  private BadRecordException invalid(long offset) {
    if (!Bytes.isUtf8(records.text(), records.start(), records.end())) {
      return new BadRecordException(
          "not valid JSON, since it is not UTF-8; name its charset with --encoding");
    } else if (offset > records.end()) {
      return new BadRecordException("not valid JSON: the line ends inside the object" + REMEDY);
    }
    int from = (int) Math.max(records.start(), offset - 30);
    String near = new String(records.text(), from, Math.min(records.end() - from, 40), UTF_8);
    return new BadRecordException("not valid JSON near '" + near + "'" + REMEDY);
  }
}
