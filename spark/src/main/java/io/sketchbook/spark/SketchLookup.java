package io.sketchbook.spark;

import io.sketchbook.Sketch;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The Catalyst expression that asks a sketch about a key. Unlike a UDF, it can refuse a column's
 * type before any job, and sees a string's bytes undecoded. It is public for generated code, and is
 * not API.
 */
public final class SketchLookup extends Expression implements Serializable {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial") // Spark's expressions are serializable, though their base is not.
  private final Expression key;

  private final Question question;
  private final ShippedSketch sketch;
  private transient volatile @Nullable Bound bound;

  /** What one task has open. */
  private record Bound(TaskContext task, Sketch sketch, KeyType type) {}

  /** Catalyst copies a node through a public constructor that takes its product's elements. */
  public SketchLookup(Expression key, Question question, ShippedSketch sketch) {
    this.key = key;
    this.question = question;
    this.sketch = sketch;
  }

  static Column column(Column key, Question question, ShippedSketch sketch) {
    return ExpressionUtils.column(
        new SketchLookup(ExpressionUtils.expression(key), question, sketch));
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    try {
      return keyType().cannotMatch(sketch.keyForms())
          ? new TypeCheckResult.TypeCheckFailure(
              "the column %s is %s, but the keys of '%s' are %s, so none would be found; cast it"
                  .formatted(key.sql(), key.dataType().sql(), sketch.name(), sketch.keyForms()))
          : super.checkInputDataTypes();
    } catch (IllegalArgumentException e) {
      return new TypeCheckResult.TypeCheckFailure(e.getMessage());
    }
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object value = key.eval(row);
    return value == null ? null : answer(value);
  }

  /** Answers for a key that is not null. */
  public Object answer(Object value) {
    TaskContext task = TaskContext.get();
    Bound to = bound;
    if (to == null && task != null) {
      to = bind(task);
    }
    if (to != null && to.task() == task) {
      return question.ask(to.sketch(), to.type().hash(value));
    }
    // On the driver, Spark folds local data and does not say when it has finished.
    try (MappedCopy copy = MappedCopy.forOneRow(sketch)) {
      return question.ask(copy.sketch, keyType().hash(value));
    }
  }

  private Bound bind(TaskContext task) {
    KeyType type = keyType();
    MappedCopy copy = MappedCopy.of(sketch);
    Bound to = new Bound(task, copy.sketch, type);
    bound = to;
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            ended -> {
              bound = null;
              copy.close();
            });
    return to;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("lookup", this, SketchLookup.class.getName());
    ExprCode input = key.genCode(context);
    String code =
        """
        boolean %1$s = %2$s;
        %3$s %4$s = %5$s;
        if (!%1$s) %4$s = (%6$s) %7$s.answer(%8$s);
        """
            .formatted(
                result.isNull(),
                input.isNull(),
                CodeGenerator.javaType(dataType()),
                result.value(),
                CodeGenerator.defaultValue(dataType(), false),
                CodeGenerator.boxedType(dataType()),
                self,
                input.value());
    Block lookup = new CodeBlock(seq(List.of(code)), seq(List.of()));
    return new ExprCode(input.code().$plus(lookup), result.isNull(), result.value());
  }

  @Override
  public boolean nullable() {
    return key.nullable();
  }

  @Override
  public DataType dataType() {
    return question.answerType();
  }

  @Override
  public String prettyName() {
    return question.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public Seq<Expression> children() {
    return seq(List.of(key));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new SketchLookup(children.head(), question, sketch);
  }

  @Override
  public int productArity() {
    return elements().size();
  }

  @Override
  public Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SketchLookup;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SketchLookup lookup && elements().equals(lookup.elements());
  }

  @Override
  public int hashCode() {
    return elements().hashCode();
  }

  private List<Object> elements() {
    return List.of(key, question, sketch);
  }

  private static <T> Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toList();
  }

  private KeyType keyType() {
    return KeyType.of(key.dataType(), key.sql());
  }
}
