package io.sketchbook.spark;

import io.sketchbook.format.KeyHash;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * The function that asks a shipped sketch about a key. Spark calls the {@code invoke} that matches
 * {@link #inputTypes}. This class is public for Spark's generated code, and is not API.
 */
public final class SketchLookup implements ScalarFunction<Object> {
  private static final long serialVersionUID = 1L;

  private final Question question;
  private final ShippedSketch sketch;
  private final KeyType keyType;
  private final boolean isKeyNullable;
  private transient volatile @Nullable Bound bound;

  /** What one task has open. */
  private record Bound(TaskContext task, Object sketch) {}

  SketchLookup(Question question, ShippedSketch sketch, KeyType keyType, boolean isKeyNullable) {
    this.question = question;
    this.sketch = sketch;
    this.keyType = keyType;
    this.isKeyNullable = isKeyNullable;
  }

  /**
   * Answers for an integer. Spark itself answers null for a null.
   *
   * @param key the value
   * @return the sketch's answer
   */
  public Object invoke(long key) {
    return answer(KeyHash.of(key));
  }

  /**
   * Answers for a string or a binary value.
   *
   * @param key the value's bytes
   * @return the sketch's answer, or null for a null
   */
  public @Nullable Object invoke(byte @Nullable [] key) {
    return key == null ? null : answer(KeyHash.of(key));
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {keyType.readAs()};
  }

  @Override
  public DataType resultType() {
    return question.answerType();
  }

  @Override
  public boolean isResultNullable() {
    return isKeyNullable;
  }

  @Override
  public String name() {
    return question.functionName();
  }

  /** Spark matches a selected column to a grouping column by comparing their functions. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SketchLookup lookup && identity().equals(lookup.identity());
  }

  @Override
  public int hashCode() {
    return identity().hashCode();
  }

  @Override
  public String toString() {
    return name() + "[" + sketch + "]";
  }

  private List<Object> identity() {
    return List.of(question, sketch, keyType);
  }

  private Object answer(long hash) {
    TaskContext task = TaskContext.get();
    Bound to = bound;
    if (to == null && task != null) {
      to = bind(task);
    }
    if (to != null && to.task() == task) {
      return question.ask(to.sketch(), hash);
    }
    // On the driver, Spark folds local data and does not say when it has finished.
    try (MappedCopy copy = MappedCopy.forOneRow(sketch)) {
      return question.ask(copy.sketch, hash);
    }
  }

  private Bound bind(TaskContext task) {
    MappedCopy copy = MappedCopy.of(sketch);
    Bound to = new Bound(task, copy.sketch);
    bound = to;
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            ended -> {
              bound = null;
              copy.close();
            });
    return to;
  }
}
