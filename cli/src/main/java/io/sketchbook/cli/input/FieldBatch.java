package io.sketchbook.cli.input;

import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one {@link Field} in consecutive records, which it takes as text. */
final class FieldBatch {
  final KeyBatch values;
  final KeyForm form;

  /** The text of the last value, once normalized. */
  final KeyText text;

  private final List<KeyForm> partForms;
  private final DecimalParser decimal = new DecimalParser();
  private final Key parts = new Key();
  private final String demand;

  FieldBatch(Field field, ReadOptions options, int capacity) {
    values = field.newBatch().apply(capacity);
    form = field.form();
    text = new KeyText(options);
    partForms = options.partForms();
    demand = field.option() + " long needs a whole number from -2^63 to 2^63-1";
  }

  KeyText normalize(Values from, int index) {
    return text.of(from.array(index), from.start(index), from.length(index));
  }

  /** Adds a key of one part or, given null, the one in {@link #parts}. */
  void add(@Nullable KeyText key) {
    try {
      if (key == null) {
        values.add(parts);
      } else if (form == KeyForm.LONG) {
        values.add(parseLong(key.bytes, key.start, key.length));
      } else {
        values.add(key.bytes, key.start, key.length);
      }
    } catch (IllegalArgumentException tooLong) {
      throw new BadRecordException(String.valueOf(tooLong.getMessage()));
    }
  }

  /** Adds the key whose parts are the first values. */
  void add(Values from, int count) {
    if (count > 1) {
      gatherParts(from, count);
    }
    add(count > 1 ? null : normalize(from, 0));
  }

  long parseLong(byte[] bytes, int offset, int length) {
    return decimal.parse(bytes, offset, length, demand);
  }

  private void gatherParts(Values from, int count) {
    parts.clear();
    for (int i = 0; i < count; i++) {
      KeyText part = normalize(from, i);
      if (!partForms.isEmpty() && partForms.get(i) == KeyForm.LONG) {
        parts.add(parseLong(part.bytes, part.start, part.length));
      } else {
        parts.add(part.bytes, part.start, part.length);
      }
    }
  }
}
