package io.sketchbook.spark;

import io.sketchbook.FrequencySketch;
import io.sketchbook.ReadableFilter;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What a column can ask of a sketch. */
enum Question {
  MIGHT_CONTAIN,
  ESTIMATE;

  DataType answerType() {
    return switch (this) {
      case MIGHT_CONTAIN -> DataTypes.BooleanType;
      case ESTIMATE -> DataTypes.LongType;
    };
  }

  String functionName() {
    return name().toLowerCase(Locale.ROOT);
  }

  Object ask(Object sketch, long hash) {
    return switch (this) {
      case MIGHT_CONTAIN -> ((ReadableFilter) sketch).mightContainHash(hash);
      case ESTIMATE -> ((FrequencySketch) sketch).estimateHash(hash);
    };
  }
}
