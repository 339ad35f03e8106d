package io.sketchbook.spark;

import static java.util.Objects.requireNonNull;

import io.sketchbook.BloomFilter;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRingSpec;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Builds sketches from the columns of a dataset, and asks sketches about them.
 *
 * <p>A value of any integer type is the key that its {@code long} is in the Java API, a string is
 * its UTF-8, and a binary value is its bytes. Other types are refused. Several columns give the
 * {@link io.sketchbook.Key} of those parts, in order.
 *
 * <p>A null argument throws a {@link NullPointerException} that names its parameter. A build throws
 * Spark's own {@code AnalysisException} for a column that does not exist, and {@code
 * SparkException} if its job fails.
 */
public final class SparkSketches {
  private SparkSketches() {}

  /**
   * Builds a Bloom filter of a column on the executors, and merges it into the driver's store.
   * Nulls are skipped. The name is created if it is free. Otherwise it keeps what it holds, and may
   * be a larger or more accurate filter. A job that fails changes nothing.
   *
   * @param dataset the rows that hold the keys
   * @param column the name of the column of keys
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param expectedKeys the distinct keys that the filter must hold
   * @param fpp the highest rate of false positives at that many keys
   * @return a handle to the filter in the store
   * @throws IllegalArgumentException before any job, if the column's values cannot be keys, a
   *     number is out of range, the store is read-only, or the name holds another kind or a filter
   *     that falls short
   * @throws SketchFullException if the keys would overfill the filter
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static BloomFilter bloom(
      Dataset<?> dataset,
      String column,
      SketchStore store,
      String name,
      long expectedKeys,
      double fpp) {
    return bloom(
        dataset, List.of(requireNonNull(column, "column")), store, name, expectedKeys, fpp);
  }

  /**
   * Builds a Bloom filter of keys of several columns on the executors, and merges it into the
   * driver's store. A row with a null in any of the columns is skipped. The name is created if it
   * is free. Otherwise it keeps what it holds, and may be a larger or more accurate filter. A job
   * that fails changes nothing.
   *
   * @param dataset the rows that hold the keys
   * @param columns the names of the columns that are the parts of each key, in order
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param expectedKeys the distinct keys that the filter must hold
   * @param fpp the highest rate of false positives at that many keys
   * @return a handle to the filter in the store
   * @throws IllegalArgumentException before any job, if there is no column, a column's values
   *     cannot be keys, a number is out of range, the store is read-only, or the name holds another
   *     kind or a filter that falls short
   * @throws SketchFullException if the keys would overfill the filter
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static BloomFilter bloom(
      Dataset<?> dataset,
      List<String> columns,
      SketchStore store,
      String name,
      long expectedKeys,
      double fpp) {
    return new Builds(dataset, store, name).bloom(columns, expectedKeys, fpp);
  }

  /**
   * Builds a sketch of a column on the executors, and merges it into the driver's store. Nulls are
   * skipped. The name is created if it is free, and otherwise keeps what it holds. A job that fails
   * changes nothing.
   *
   * @param <S> the type of the sketch
   * @param dataset the rows that hold the keys
   * @param column the name of the column of keys
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param spec the kind and the parameters of the sketch
   * @return a handle to the sketch in the store
   * @throws IllegalArgumentException before any job, if the column's values cannot be keys, the
   *     spec is not {@linkplain SketchSpec#isMergeable mergeable} or is of a {@link
   *     #keyedHyperLogLog keyed HyperLogLog}, the store is read-only, or the name holds another
   *     spec
   * @throws SketchFullException if the keys would overfill a filter, or take a set past its maximum
   *     size
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static <S extends Sketch> S build(
      Dataset<?> dataset, String column, SketchStore store, String name, SketchSpec<S> spec) {
    return build(dataset, List.of(requireNonNull(column, "column")), store, name, spec);
  }

  /**
   * Builds a sketch of keys of several columns on the executors, and merges it into the driver's
   * store. A row with a null in any of the columns is skipped. The name is created if it is free,
   * and otherwise keeps what it holds. A job that fails changes nothing.
   *
   * @param <S> the type of the sketch
   * @param dataset the rows that hold the keys
   * @param columns the names of the columns that are the parts of each key, in order
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param spec the kind and the parameters of the sketch
   * @return a handle to the sketch in the store
   * @throws IllegalArgumentException before any job, if there is no column, a column's values
   *     cannot be keys, the spec is not {@linkplain SketchSpec#isMergeable mergeable} or is of a
   *     {@link #keyedHyperLogLog keyed HyperLogLog}, the store is read-only, or the name holds
   *     another spec
   * @throws SketchFullException if the keys would overfill a filter, or take a set past its maximum
   *     size
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static <S extends Sketch> S build(
      Dataset<?> dataset,
      List<String> columns,
      SketchStore store,
      String name,
      SketchSpec<S> spec) {
    return new Builds(dataset, store, name).ofKeys(columns, spec);
  }

  /**
   * Counts the distinct keys of each group on the executors, and merges the counts into the
   * driver's store. A row with a null in either column is skipped. The name is created if it is
   * free, and otherwise keeps what it holds. A job that fails, as it does for a group of more than
   * 4,096 bytes, changes nothing.
   *
   * @param dataset the rows that hold the pairs
   * @param groupColumn the name of the column of groups
   * @param keyColumn the name of the column of keys
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param spec the parameters of the sketch
   * @return a handle to the sketch in the store
   * @throws IllegalArgumentException before any job, if a column's values cannot be keys, the store
   *     is read-only, or the name holds another spec
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static KeyedHyperLogLog keyedHyperLogLog(
      Dataset<?> dataset,
      String groupColumn,
      String keyColumn,
      SketchStore store,
      String name,
      KeyedHyperLogLogSpec spec) {
    return keyedHyperLogLog(
        dataset,
        List.of(requireNonNull(groupColumn, "groupColumn")),
        List.of(requireNonNull(keyColumn, "keyColumn")),
        store,
        name,
        spec);
  }

  /**
   * Counts the distinct keys of each group, where either may have several columns, and merges the
   * counts into the driver's store. A row with a null in any of the columns is skipped. The name is
   * created if it is free, and otherwise keeps what it holds. A job that fails, as it does for a
   * group of more than 4,096 bytes, changes nothing.
   *
   * @param dataset the rows that hold the pairs
   * @param groupColumns the names of the columns that are the parts of each group's name, in order
   * @param keyColumns the names of the columns that are the parts of each key, in order
   * @param store a writable store on the driver
   * @param name the sketch's name in that store
   * @param spec the parameters of the sketch
   * @return a handle to the sketch in the store
   * @throws IllegalArgumentException before any job, if a list is empty, a column's values cannot
   *     be keys, the store is read-only, or the name holds another spec
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public static KeyedHyperLogLog keyedHyperLogLog(
      Dataset<?> dataset,
      List<String> groupColumns,
      List<String> keyColumns,
      SketchStore store,
      String name,
      KeyedHyperLogLogSpec spec) {
    return new Builds(dataset, store, name).ofPairs(groupColumns, keyColumns, spec);
  }

  /**
   * Builds one Bloom filter for each node of a ring, from the keys of a column that the ring gives
   * it. Nulls are skipped. No filter passes through the driver: the executors write them as
   * snapshots, beside {@code ring.snapshot}.
   *
   * @param dataset the rows that hold the keys
   * @param column the name of the column of keys
   * @param ring the nodes, and so the keys of each
   * @param directory a new directory on any file system that Spark can write to
   * @param expectedKeys the distinct keys in all shards together
   * @param fpp the highest rate of false positives of each shard
   * @return the path of each node's snapshot, by the node's name
   * @throws IllegalArgumentException before any job, if the column's values cannot be keys, a
   *     number is out of range, or the directory exists
   * @throws SketchFullException if the keys would overfill a shard
   * @throws UncheckedIOException if the directory cannot be reached
   */
  public static Map<String, String> shardedBloom(
      Dataset<?> dataset,
      String column,
      HashRingSpec ring,
      String directory,
      long expectedKeys,
      double fpp) {
    return shardedBloom(
        dataset, List.of(requireNonNull(column, "column")), ring, directory, expectedKeys, fpp);
  }

  /**
   * Builds one Bloom filter for each node of a ring, from the keys of several columns that the ring
   * gives it. A row with a null in any of the columns is skipped. No filter passes through the
   * driver: the executors write them as snapshots, beside {@code ring.snapshot}.
   *
   * @param dataset the rows that hold the keys
   * @param columns the names of the columns that are the parts of each key, in order
   * @param ring the nodes, and so the keys of each
   * @param directory a new directory on any file system that Spark can write to
   * @param expectedKeys the distinct keys in all shards together
   * @param fpp the highest rate of false positives of each shard
   * @return the path of each node's snapshot, by the node's name
   * @throws IllegalArgumentException before any job, if there is no column, a column's values
   *     cannot be keys, a number is out of range, or the directory exists
   * @throws SketchFullException if the keys would overfill a shard
   * @throws UncheckedIOException if the directory cannot be reached
   */
  public static Map<String, String> shardedBloom(
      Dataset<?> dataset,
      List<String> columns,
      HashRingSpec ring,
      String directory,
      long expectedKeys,
      double fpp) {
    return new ShardedBuild(ring, expectedKeys, fpp).run(dataset, columns, directory);
  }

  /**
   * Asks a copy of a filter, as it is now, whether it may hold each key. Each call copies the
   * filter, so keep the result for reuse. A query that uses it fails with Spark's {@code
   * AnalysisException}, before any job, if the column's values cannot be keys, or are of another
   * form than all that the filter holds.
   *
   * @param spark the session that will run the query
   * @param filter a filter of any kind
   * @param key the column of keys
   * @return a boolean column that is false only for a key that the filter lacks, and null where the
   *     key is
   * @throws IllegalStateException if the filter is closed or deleted
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column mightContain(SparkSession spark, MembershipFilter filter, Column key) {
    return mightContain(spark, filter, List.of(requireNonNull(key, "key")));
  }

  /**
   * Asks a copy of a filter, as it is now, whether it may hold each key of several columns. Each
   * call copies the filter, so keep the result for reuse. A query that uses it fails with Spark's
   * {@code AnalysisException}, before any job, if a column's values cannot be keys.
   *
   * @param spark the session that will run the query
   * @param filter a filter of any kind
   * @param parts the columns that are the parts of each key, in order
   * @return a boolean column that is false only for a key that the filter lacks, and null where any
   *     part is
   * @throws IllegalArgumentException if there is no column, or there are several and the filter
   *     holds only {@code long} keys
   * @throws IllegalStateException if the filter is closed or deleted
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column mightContain(
      SparkSession spark, MembershipFilter filter, List<Column> parts) {
    return LookupCatalog.column(
        spark, requireNonNull(filter, "filter"), Question.MIGHT_CONTAIN, parts);
  }

  /**
   * Asks an immutable filter whether it may hold each key. Spark sends it to each executor once.
   * Each call copies the filter, so keep the result for reuse. A query that uses it fails with
   * Spark's {@code AnalysisException}, before any job, if the column's values cannot be keys.
   *
   * @param spark the session that will run the query
   * @param filter the filter
   * @param key the column of keys, in the form in which they were added
   * @return a boolean column that is false only for a key that the filter lacks, and null where the
   *     key is
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column mightContain(SparkSession spark, ImmutableFilter filter, Column key) {
    return mightContain(spark, filter, List.of(requireNonNull(key, "key")));
  }

  /**
   * Asks an immutable filter whether it may hold each key of several columns. Spark sends it to
   * each executor once. Each call copies the filter, so keep the result for reuse. A query that
   * uses it fails with Spark's {@code AnalysisException}, before any job, if a column's values
   * cannot be keys.
   *
   * @param spark the session that will run the query
   * @param filter the filter
   * @param parts the columns that are the parts of each key, in order
   * @return a boolean column that is false only for a key that the filter lacks, and null where any
   *     part is
   * @throws IllegalArgumentException if there is no column, or there are several and the filter
   *     holds only {@code long} keys
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column mightContain(
      SparkSession spark, ImmutableFilter filter, List<Column> parts) {
    return LookupCatalog.column(spark, requireNonNull(filter, "filter"), parts);
  }

  /**
   * Asks a copy of a sketch, as it is now, how often it has counted each key. Each call copies the
   * sketch, so keep the result for reuse. A query that uses it fails with Spark's {@code
   * AnalysisException}, before any job, if the column's values cannot be keys, or are of another
   * form than all that the sketch holds.
   *
   * @param spark the session that will run the query
   * @param sketch a Count-Min or a top-K; a sliding one answers for the window that ends now
   * @param key the column of keys
   * @return a {@code bigint} column of estimates, none below the true count, and null where the key
   *     is
   * @throws IllegalStateException if the sketch is closed or deleted
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column estimate(SparkSession spark, FrequencySketch sketch, Column key) {
    return estimate(spark, sketch, List.of(requireNonNull(key, "key")));
  }

  /**
   * Asks a copy of a sketch, as it is now, how often it has counted each key of several columns.
   * Each call copies the sketch, so keep the result for reuse. A query that uses it fails with
   * Spark's {@code AnalysisException}, before any job, if a column's values cannot be keys.
   *
   * @param spark the session that will run the query
   * @param sketch a Count-Min or a top-K; a sliding one answers for the window that ends now
   * @param parts the columns that are the parts of each key, in order
   * @return a {@code bigint} column of estimates, none below the true count, and null where any
   *     part is
   * @throws IllegalArgumentException if there is no column, or there are several and the sketch
   *     holds only {@code long} keys
   * @throws IllegalStateException if the sketch is closed or deleted
   * @throws UncheckedIOException if the copy cannot be written
   */
  public static Column estimate(SparkSession spark, FrequencySketch sketch, List<Column> parts) {
    return LookupCatalog.column(spark, requireNonNull(sketch, "sketch"), Question.ESTIMATE, parts);
  }
}
