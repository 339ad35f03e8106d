package io.sketchbook.spark;

import static java.util.Objects.requireNonNull;

import io.sketchbook.KeyBatch;
import io.sketchbook.SketchSpec;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;

/** The keys of a dataset, which may be null, and their type. Several columns give binary keys. */
record KeyColumn(JavaRDD<?> values, KeyType type) {
  private static final String KEY = "key";

  static KeyColumn of(Dataset<?> dataset, List<String> names) {
    KeyType type = typeOf(dataset, names);
    Dataset<?> keys = dataset.select(keyOf(dataset, names, type).as(KEY));
    return new KeyColumn(
        keys.where(Batches.isLeftOver(keys.col(KEY))).as(type.encoder()).toJavaRDD(), type);
  }

  /** Checks a parameter that lists the columns of a key. */
  static void requireParts(List<?> parts, String parameter) {
    if (requireNonNull(parts, parameter).isEmpty()) {
      throw new IllegalArgumentException(
          parameter + " is empty, but a key needs at least one column");
    }
    parts.forEach(part -> requireNonNull(part, "an element of " + parameter));
  }

  static KeyType typeOf(Dataset<?> dataset, List<String> names) {
    List<KeyType> types = names.stream().map(name -> typeOf(dataset, name)).toList();
    return types.size() == 1 ? types.get(0) : KeyType.BINARY;
  }

  /**
   * Returns the column of the keys that some columns make, as {@link KeyType#append} takes them.
   */
  static Column keyOf(Dataset<?> dataset, List<String> names, KeyType type) {
    return LookupCatalog.keyOf(dataset.sparkSession(), names.stream().map(dataset::col).toList())
        .cast(type.readAs());
  }

  int partitions() {
    return values.getNumPartitions();
  }

  /** Returns the keys that are not null. A task reuses one batch, so do not keep it. */
  JavaRDD<KeyBatch> batches(SketchSpec<?> spec, int capacity) {
    KeyType type = this.type;
    return values.mapPartitions(partition -> new Batches(partition, type, spec.newBatch(capacity)));
  }

  private static KeyType typeOf(Dataset<?> dataset, String name) {
    return KeyType.of(dataset.select(dataset.col(name)).schema().apply(0).dataType(), name);
  }
}
