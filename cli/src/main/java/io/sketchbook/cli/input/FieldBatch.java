package io.sketchbook.cli.input;

import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.util.List;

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

  void add(KeyText key) {
    try {
      if (form == KeyForm.LONG) {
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
    if (count == 1) {
      add(normalize(from, 0));
      return;
    }
    parts.clear();
    for (int i = 0; i < count; i++) {
      KeyText part = normalize(from, i);
      if (!partForms.isEmpty() && partForms.get(i) == KeyForm.LONG) {
        parts.add(parseLong(part.bytes, part.start, part.length));
      } else {
        parts.add(part.bytes, part.start, part.length);
      }
    }
    try {
      values.add(parts);
    } catch (IllegalArgumentException tooLong) {
      throw new BadRecordException(String.valueOf(tooLong.getMessage()));
    }
  }

  long parseLong(byte[] bytes, int offset, int length) {
    return decimal.parse(bytes, offset, length, demand);
  }
}
