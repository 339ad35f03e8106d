package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.util.Set;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** The SQL types whose values are keys, and how those values become keys of the Java API. */
enum KeyType {
  INTEGER(KeyForm.LONG),
  STRING(KeyForm.BYTES),
  BINARY(KeyForm.BYTES);

  private static final Set<DataType> INTEGERS =
      Set.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  private static final int BYTEWISE_COLLATION = ((StringType) DataTypes.StringType).collationId();

  final KeyForm form;

  KeyType(KeyForm form) {
    this.form = form;
  }

  static KeyType of(DataType type, String column) {
    if (INTEGERS.contains(type)) {
      return INTEGER;
    }
    if (type instanceof BinaryType) {
      return BINARY;
    }
    // Under another collation, strings that Spark calls equal would be different keys.
    if (type instanceof StringType string && string.collationId() == BYTEWISE_COLLATION) {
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

  /** Returns the type to cast a column to. A string is read as its bytes, and is never decoded. */
  DataType readAs() {
    return this == INTEGER ? DataTypes.LongType : DataTypes.BinaryType;
  }

  Encoder<?> encoder() {
    return this == INTEGER ? Encoders.LONG() : Encoders.BINARY();
  }

  /** Appends a value that {@link #encoder} has read. */
  void append(Object value, KeyBatch batch) {
    if (this == INTEGER) {
      batch.add((long) value);
    } else {
      batch.add((byte[]) value);
    }
  }
}
