package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static io.sketchbook.cli.input.JsonTokens.REMEDY;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the fields of each JSON record that make up its key, and any group: a string's UTF-8, or a
 * number or boolean as written. The rest of the record is only checked.
 *
 * <p>A dot in a field's name leads into an object or array. A name may have dots of its own too,
 * and then the field that is nested least is taken.
 */
final class FieldKeys {
  private static final int MAX_DEPTH = 1000;
  private static final int MAX_LISTED_NAMES = 100;
  private static final int NOT_FOUND = Integer.MAX_VALUE;

  private final List<String> fields;
  private final FieldPaths paths;
  private final RawRecords records;
  private final byte[] text;
  private final JsonTokens tokens;
  private final RecordBatch batch;
  private final Values decodedName = new Values();

  /** For each field, at what depth it was found in this record. */
  private final int[] depths;

  /** Collects the names of a record that is read again for a message. */
  private @Nullable List<String> listedNames;

  FieldKeys(List<String> fields, FieldPaths paths, RawRecords records, RecordBatch batch) {
    this.fields = fields;
    this.paths = paths;
    this.records = records;
    this.batch = batch;
    text = records.text();
    tokens = new JsonTokens(records);
    depths = new int[fields.size()];
  }

  void findAll() {
    while (records.next()) {
      readRecord();
    }
  }

  private void readRecord() {
    int start = tokens.afterSpace(records.start());
    if (text[start] != '{') {
      throw noObject(start);
    }
    batch.values.clear(depths.length);
    Arrays.fill(depths, NOT_FOUND);
    if (!Bytes.isBlank(text, readMembers(start, paths, 0), records.end())) {
      throw new BadRecordException("more follows the object" + REMEDY);
    }
    int unset = batch.values.firstUnset();
    if (unset < 0) {
      batch.addValues(text, records.start(), records.end());
    } else {
      batch.addKeyless(text, records.start(), records.end(), () -> whyUnset(unset));
    }
  }

  /** Reads an object or array, in which some paths may go on, and returns the offset behind it. */
  private int readMembers(int start, FieldPaths within, int depth) {
    if (depth == MAX_DEPTH) {
      throw new BadRecordException("its JSON is nested deeper than the limit of 1,000");
    }
    boolean isObject = text[start] == '{';
    char closing = isObject ? '}' : ']';
    int at = tokens.afterSpace(start + 1);
    for (int index = 0; text[at] != closing; index++) {
      at = index == 0 ? at : tokens.after(',', at);
      FieldPaths member;
      if (isObject) {
        int nameEnd = tokens.endOfString(at);
        member = follow(within, at, nameEnd, depth);
        at = tokens.after(':', nameEnd);
      } else {
        member = within.follow(index);
      }
      boolean isScalar = text[at] != '{' && text[at] != '[';
      int end = isScalar ? tokens.endOfScalar(at) : readMembers(at, member, depth + 1);
      for (int field : member.fields) {
        take(field, at, end, depth);
      }
      at = tokens.afterSpace(end);
    }
    return at + 1;
  }

  private FieldPaths follow(FieldPaths within, int nameStart, int nameEnd, int depth) {
    if (!tokens.hasEscapes(nameStart) && listedNames == null) {
      return within.follow(text, nameStart + 1, nameEnd - nameStart - 2);
    }
    decodedName.clear(1);
    tokens.copyTo(decodedName, 0, nameStart, nameEnd);
    byte[] name = decodedName.array(0);
    if (listedNames != null && depth == 0 && listedNames.size() < MAX_LISTED_NAMES) {
      listedNames.add(new String(name, decodedName.start(0), decodedName.length(0), UTF_8));
    }
    return within.follow(name, decodedName.start(0), decodedName.length(0));
  }

  private void take(int field, int start, int end, int depth) {
    if (depth == depths[field]) {
      throw new BadRecordException("the field '" + fields.get(field) + "' appears twice");
    } else if (depth > depths[field]) {
      return;
    } else if (text[start] == '{' || text[start] == '[') {
      throw new BadRecordException(
          "the field '%1$s' must be a string, a number or a boolean; name a field in it, as in %1$s.id"
              .formatted(fields.get(field)));
    }
    depths[field] = depth;
    // Beside null there is NaN, which is how Python writes a value that is missing.
    if (text[start] == 'n' || text[start] == 'N') {
      batch.values.set(field, text, 0, -1);
    } else {
      tokens.copyTo(batch.values, field, start, end);
    }
  }

  private String whyUnset(int field) {
    if (depths[field] != NOT_FOUND) {
      return "the field '" + fields.get(field) + "' is null";
    }
    List<String> names = new ArrayList<>();
    listedNames = names;
    readMembers(tokens.afterSpace(records.start()), FieldPaths.NONE, 0);
    return "there is no field '" + fields.get(field) + "'; the object has " + excerpt(names);
  }

  private BadRecordException noObject(int start) {
    if (text[start] == '[') {
      return new BadRecordException("not a JSON object; pipe an array through jq -c '.[]'");
    }
    // This throws a more exact message if the record is no JSON at all.
    tokens.endOfScalar(start);
    return new BadRecordException("not a JSON object" + REMEDY);
  }
}
