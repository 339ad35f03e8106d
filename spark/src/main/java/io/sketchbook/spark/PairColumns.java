package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The groups and keys of a dataset, as rows of two values that may be null. */
record PairColumns(JavaRDD<Row> rows, Types types) {
  /** The part that a task is sent. */
  record Types(KeyType group, KeyType key) implements Serializable {
    /** Adds the pairs that have no null. */
    void addAll(Iterator<Row> rows, KeyedHyperLogLog sketch, int batchSize) {
      KeyBatch groups = sketch.newBatch(batchSize);
      KeyBatch keys = new KeyBatch(batchSize);
      while (rows.hasNext()) {
        Row row = rows.next();
        if (!row.anyNull()) {
          group.append(row.get(0), groups);
          key.append(row.get(1), keys);
        }
        if (keys.isFull() || !rows.hasNext()) {
          sketch.addAll(groups, keys);
          groups.clear();
          keys.clear();
        }
      }
    }
  }

  static PairColumns of(Dataset<?> dataset, List<String> group, List<String> key) {
    Types types = new Types(KeyColumn.typeOf(dataset, group), KeyColumn.typeOf(dataset, key));
    Dataset<Row> pairs =
        dataset.select(
            KeyColumn.keyOf(dataset, group, types.group()).as("group"),
            KeyColumn.keyOf(dataset, key, types.key()).as("key"));
    return new PairColumns(pairs.toJavaRDD(), types);
  }
}
