package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.format.KeyHash;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** The SQL types whose values are keys, and how Catalyst's values become those of the Java API. */
@SuppressWarnings("ImmutableEnumChecker") // A DataType is immutable.
enum KeyType {
  INTEGER(DataTypes.LongType, KeyForm.LONG),
  STRING(DataTypes.StringType, KeyForm.BYTES),
  BINARY(DataTypes.BinaryType, KeyForm.BYTES);

  /** The type to which a column is cast before {@link #append} reads it. */
  final DataType widest;

  final KeyForm form;

  KeyType(DataType widest, KeyForm form) {
    this.widest = widest;
    this.form = form;
  }

  static KeyType of(DataType type, String column) {
    if (type instanceof IntegralType) {
      return INTEGER;
    }
    if (type instanceof BinaryType) {
      return BINARY;
    }
    // Under another collation, strings that Spark calls equal would be different keys.
    if (type instanceof StringType string && string.supportsBinaryEquality()) {
      return STRING;
    }
    throw new IllegalArgumentException(
        "the column "
            + column
            + " is "
            + type.sql()
            + ", but a key must be an integer, binary, or a string that is compared by its bytes;"
            + " cast it to one of those");
  }

  /** Returns true if a sketch has keys, and none of their forms could equal a key of this type. */
  boolean cannotMatch(Set<KeyForm> held) {
    // A binary key may be the 8 bytes of a number.
    return this != BINARY && form.conflictsWith(held);
  }

  /** Appends the first field of a row. */
  void append(InternalRow row, KeyBatch batch) {
    switch (this) {
      case INTEGER -> batch.add(row.getLong(0));
      case STRING -> batch.add(row.getUTF8String(0).getBytes());
      case BINARY -> batch.add(row.getBinary(0));
    }
  }

  long hash(Object value) {
    return switch (this) {
      case INTEGER -> KeyHash.of(((Number) value).longValue());
      case STRING -> KeyHash.of(((UTF8String) value).getBytes());
      case BINARY -> KeyHash.of((byte[]) value);
    };
  }
}
