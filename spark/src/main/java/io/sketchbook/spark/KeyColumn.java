package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.SketchSpec;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;

/** One column of a dataset as Catalyst's own rows, which cost no object for each value. */
record KeyColumn(JavaRDD<InternalRow> rows, KeyType type) {
  static KeyColumn of(Dataset<?> dataset, String name) {
    Column column = dataset.col(name);
    KeyType type = KeyType.of(dataset.select(column).schema().apply(0).dataType(), name);
    Dataset<?> keys = dataset.select(column.cast(type.widest));
    return new KeyColumn(keys.queryExecution().toRdd().toJavaRDD(), type);
  }

  int partitions() {
    return rows.getNumPartitions();
  }

  /** Returns the keys that are not null. A task reuses one batch, so do not keep it. */
  JavaRDD<KeyBatch> batches(SketchSpec<?> spec, int capacity) {
    KeyType type = this.type;
    return rows.mapPartitions(partition -> new Batches(partition, type, spec.newBatch(capacity)));
  }

  private record Batches(Iterator<InternalRow> rows, KeyType type, KeyBatch batch)
      implements Iterator<KeyBatch> {
    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public KeyBatch next() {
      batch.clear();
      do {
        InternalRow row = rows.next();
        if (!row.isNullAt(0)) {
          type.append(row, batch);
        }
      } while (!batch.isFull() && rows.hasNext());
      return batch;
    }
  }
}
