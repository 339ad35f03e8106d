package io.sketchbook.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Turns a question about a sketch into a column. The column calls a function of this catalog,
 * because a UDF can neither refuse a key's type before any job nor see a string's bytes undecoded.
 *
 * <p>The catalog keeps no state: a function's qualified name says all there is to know about it.
 * This class is public so that Spark can create it, and is not API.
 */
public final class LookupCatalog implements FunctionCatalog {
  private static final String NAME = "sketchbook_lookups";
  private static final int MAX_KEY_DESCRIPTION = 100;

  /** Makes the catalog, as Spark does for each session that names it. */
  public LookupCatalog() {}

  /** Ships a sketch as it is now, and returns the column of its answers. */
  static Column column(SparkSession spark, Sketch sketch, Question question, List<Column> parts) {
    requireFindable(sketch.name(), sketch.keyForms(), parts);
    return call(spark, ShippedSketch.ship(registerIn(spark), sketch), question, parts);
  }

  /** Ships an immutable filter, and returns the column of its answers. */
  static Column column(SparkSession spark, ImmutableFilter filter, List<Column> parts) {
    requireFindable(ShippedSketch.FILTER_NAME, filter.keyForms(), parts);
    return call(
        spark, ShippedSketch.ship(registerIn(spark), filter), Question.MIGHT_CONTAIN, parts);
  }

  private static void requireFindable(String name, Set<KeyForm> held, List<Column> parts) {
    KeyColumn.requireParts(parts, "parts");
    if (parts.size() > 1 && KeyForm.BYTES.conflictsWith(held)) {
      throw new IllegalArgumentException(
          "the keys of '%s' are %s, so no key of the columns %s would be found; ask with one column"
              .formatted(name, held, parts));
    }
  }

  private static Column call(
      SparkSession spark, ShippedSketch shipped, Question question, List<Column> parts) {
    Call call = new Call(question, shipped, describe(parts.get(0)));
    return functions.call_function(call.qualifiedName(), keyOf(spark, parts));
  }

  /** Returns one column as it is, and several as the bytes of their key, null if any part is. */
  static Column keyOf(SparkSession spark, List<Column> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    registerIn(spark);
    return functions.concat(
        parts.stream()
            .map(part -> functions.call_function(qualify(describe(part), KeyPart.NAME), part))
            .toArray(Column[]::new));
  }

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public UnboundFunction loadFunction(Identifier identifier) {
    List<String> namespace =
        Stream.of(identifier.namespace()).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    return identifier.name().equals(KeyPart.NAME)
        ? new Framing(namespace.get(0))
        : Call.parse(Question.valueOf(identifier.name()), namespace);
  }

  /** Adds this catalog to the sessions that may run a column, and returns them. */
  private static List<SparkSession> registerIn(SparkSession spark) {
    requireNonNull(spark, "spark");
    // Inside foreachBatch, the active session is the stream's own, which runs the batch's queries.
    SparkSession active = SparkSession.getActiveSession().getOrElse(() -> spark);
    List<SparkSession> sessions = Stream.of(spark, active).distinct().toList();
    for (SparkSession session : sessions) {
      session.conf().set("spark.sql.catalog." + NAME, LookupCatalog.class.getName());
    }
    return sessions;
  }

  private static String describe(Column column) {
    return StringUtils.abbreviate(column.toString(), MAX_KEY_DESCRIPTION);
  }

  /** The parts are encoded, or Spark's parser would act on a backtick or a variable in them. */
  private static String qualify(Object... parts) {
    return Stream.concat(Stream.of(NAME), Stream.of(parts))
        .map(part -> URLEncoder.encode(part.toString(), UTF_8))
        .collect(joining("`.`", "`", "`"));
  }

  /** Spark reports an {@link UnsupportedOperationException} as an {@code AnalysisException}. */
  private static KeyType typeOf(StructField argument, String column) {
    try {
      return KeyType.of(argument.dataType(), column);
    } catch (IllegalArgumentException e) {
      throw new UnsupportedOperationException(e.getMessage(), e);
    }
  }

  /** A {@link KeyPart} whose column has no type yet. */
  private record Framing(String column) implements UnboundFunction {
    @Override
    public BoundFunction bind(StructType arguments) {
      StructField part = arguments.apply(0);
      return new KeyPart(typeOf(part, column).readAs(), part.nullable());
    }

    @Override
    public String name() {
      return KeyPart.NAME;
    }

    @Override
    public String description() {
      return "Frames one part of a key.";
    }
  }

  /** A lookup whose key column has no type yet. */
  private record Call(Question question, ShippedSketch sketch, String column)
      implements UnboundFunction {
    static Call parse(Question question, List<String> parts) {
      List<String> formNames = List.of(parts.get(1).split("\\W+", -1));
      Set<KeyForm> forms =
          Stream.of(KeyForm.values())
              .filter(form -> formNames.contains(form.name()))
              .collect(toCollection(() -> EnumSet.noneOf(KeyForm.class)));
      return new Call(
          question,
          new ShippedSketch(parts.get(0), forms, parts.get(2), Instant.parse(parts.get(3))),
          parts.get(4));
    }

    String qualifiedName() {
      return qualify(
          sketch.name(), sketch.keyForms(), sketch.copyName(), sketch.moment(), column, question);
    }

    @Override
    public BoundFunction bind(StructType arguments) {
      StructField key = arguments.apply(0);
      KeyType type = typeOf(key, column);
      if (type.cannotMatch(sketch.keyForms())) {
        throw new UnsupportedOperationException(
            "the column %s is %s, but the keys of '%s' are %s, so none would be found; cast it"
                .formatted(column, key.dataType().sql(), sketch.name(), sketch.keyForms()));
      }
      return new SketchLookup(question, sketch, type, key.nullable());
    }

    @Override
    public String name() {
      return question.functionName();
    }

    @Override
    public String description() {
      return "Asks '" + sketch.name() + "' about a key.";
    }
  }
}
