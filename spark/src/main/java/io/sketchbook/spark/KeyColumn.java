package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.SketchSpec;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;

/** The values of one column of a dataset, which may be null, and their type as keys. */
record KeyColumn(JavaRDD<?> values, KeyType type) {
  static KeyColumn of(Dataset<?> dataset, String name) {
    Column column = dataset.col(name);
    KeyType type = KeyType.of(dataset.select(column).schema().apply(0).dataType(), name);
    Dataset<?> keys = dataset.select(column.cast(type.readAs()));
    return new KeyColumn(keys.as(type.encoder()).toJavaRDD(), type);
  }

  int partitions() {
    return values.getNumPartitions();
  }

  /** Returns the keys that are not null. A task reuses one batch, so do not keep it. */
  JavaRDD<KeyBatch> batches(SketchSpec<?> spec, int capacity) {
    KeyType type = this.type;
    return values.mapPartitions(partition -> new Batches(partition, type, spec.newBatch(capacity)));
  }

  private record Batches(Iterator<?> values, KeyType type, KeyBatch batch)
      implements Iterator<KeyBatch> {
    @Override
    public boolean hasNext() {
      return values.hasNext();
    }

    @Override
    public KeyBatch next() {
      batch.clear();
      do {
        Object value = values.next();
        if (value != null) {
          type.append(value, batch);
        }
      } while (!batch.isFull() && values.hasNext());
      return batch;
    }
  }
}
