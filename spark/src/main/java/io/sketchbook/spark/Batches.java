package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import java.util.Iterator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one partition, a batch at a time. One batch is reused, and nulls are skipped.
 *
 * <p>Passing a row out of Spark's generated code costs more than adding its key to a filter. So the
 * query ends in the condition {@link #isLeftOver}, which puts each key straight into the batch that
 * its thread is filling, and drops the row. If there is no such batch, or it is full, the row comes
 * out as usual. Each key thus takes one way or the other, wherever Spark evaluates the condition.
 */
record Batches(Iterator<?> leftOver, KeyType type, KeyBatch batch) implements Iterator<KeyBatch> {
  private static final ThreadLocal<@Nullable Batches> FILLING = new ThreadLocal<>();

  /** Spark neither repeats a condition that is nondeterministic, nor moves it below a join. */
  static Column isLeftOver(Column key) {
    UDF1<@Nullable Object, Boolean> isLeftOver =
        value -> {
          Batches filling = FILLING.get();
          return filling == null || !filling.offer(value);
        };
    return functions.udf(isLeftOver, DataTypes.BooleanType).asNondeterministic().apply(key);
  }

  @Override
  public boolean hasNext() {
    return leftOver.hasNext();
  }

  @Override
  public KeyBatch next() {
    batch.clear();
    FILLING.set(this);
    try {
      // Looking for the next row is what fills the batch, so that comes first.
      while (leftOver.hasNext() && !batch.isFull()) {
        offer(leftOver.next());
      }
    } finally {
      FILLING.remove();
    }
    return batch;
  }

  private boolean offer(@Nullable Object value) {
    if (batch.isFull()) {
      return false;
    }
    if (value != null) {
      type.append(value, batch);
    }
    return true;
  }
}
