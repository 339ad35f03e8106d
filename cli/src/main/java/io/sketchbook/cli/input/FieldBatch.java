package io.sketchbook.cli.input;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;

/** The values of one {@link Field} in consecutive records, which it takes as text. */
final class FieldBatch {
  final KeyBatch values;
  final KeyForm form;

  private final DecimalParser decimal = new DecimalParser();
  private final String demand;

  FieldBatch(Field field, int capacity) {
    values = field.newBatch().apply(capacity);
    form = field.form();
    demand = field.option() + " long needs a whole number from -2^63 to 2^63-1";
  }

  void add(byte[] text, int offset, int length) {
    try {
      if (form == KeyForm.LONG) {
        values.add(parseLong(text, offset, length));
      } else {
        values.add(text, offset, length);
      }
    } catch (IllegalArgumentException tooLong) {
      throw new BadRecordException(String.valueOf(tooLong.getMessage()));
    }
  }

  long parseLong(byte[] text, int offset, int length) {
    return decimal.parse(text, offset, length, demand);
  }
}
