package io.sketchbook.spark;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.SketchSpec;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;
import scala.reflect.ClassTag;

/** The shuffles of one build. Closing removes their files, which Spark would keep until a GC. */
final class Shuffles implements AutoCloseable {
  /** With this many keys routed at once, each of a few hundred destinations gets kilobytes. */
  private static final int KEYS_PER_ROUTING = 1 << 15;

  /** Gives a task the function from a hash to its destination. */
  interface Routing extends Serializable {
    LongToIntFunction open();
  }

  private final List<Runnable> removals = new ArrayList<>();

  /** Returns one partition for each destination, with the messages that were addressed to it. */
  JavaRDD<byte[]> send(JavaPairRDD<Integer, byte[]> messages, int destinations) {
    // These tags make Spark use Kryo. Java's serialization would keep the last 100 messages.
    JavaPairRDD<Integer, byte[]> shuffled =
        JavaPairRDD.fromRDD(messages.rdd(), ClassTag.apply(int.class), ClassTag.apply(byte[].class))
            .partitionBy(new HashPartitioner(destinations));
    removals.add(() -> removeShuffle(messages, shuffled));
    return shuffled.values();
  }

  /**
   * Returns one partition for each destination, with the hashes of its keys. The hash alone picks
   * the destination, so a task that is run again sends each the same keys.
   */
  JavaRDD<KeyBatch> sendHashes(
      KeyColumn keys, SketchSpec<?> spec, Routing routing, int destinations) {
    KeyForm form = keys.type().form;
    JavaPairRDD<Integer, byte[]> messages =
        keys.batches(spec, KEYS_PER_ROUTING)
            .mapPartitionsToPair(
                batches -> {
                  LongToIntFunction route = routing.open();
                  return stream(batches)
                      .flatMap(b -> messagesOf(b, route, destinations))
                      .iterator();
                });
    return send(messages, destinations)
        .mapPartitions(
            received -> {
              KeyBatch batch = new KeyBatch(KEYS_PER_ROUTING);
              return stream(received).map(hashes -> refill(batch, hashes, form)).iterator();
            });
  }

  @Override
  public void close() {
    removals.forEach(Runnable::run);
  }

  /**
   * Spark would go on to remove every earlier shuffle, the user's too, but it stops at an RDD that
   * is marked as persisted. No job runs while the mark is there, so nothing is stored.
   */
  private static void removeShuffle(JavaPairRDD<?, ?> input, JavaPairRDD<?, ?> shuffled) {
    input.persist(StorageLevel.DISK_ONLY());
    shuffled.rdd().cleanShuffleDependencies(true);
    input.unpersist(false);
  }

  private static Stream<Tuple2<Integer, byte[]>> messagesOf(
      KeyBatch batch, LongToIntFunction route, int destinations) {
    int[] routes = new int[batch.size()];
    int[] counts = new int[destinations];
    for (int i = 0; i < routes.length; i++) {
      routes[i] = route.applyAsInt(batch.hash(i));
      counts[routes[i]]++;
    }
    ByteBuffer[] hashes =
        IntStream.of(counts)
            .mapToObj(count -> ByteBuffer.allocate(count * Long.BYTES))
            .toArray(ByteBuffer[]::new);
    for (int i = 0; i < routes.length; i++) {
      hashes[routes[i]].putLong(batch.hash(i));
    }
    return IntStream.range(0, destinations)
        .filter(destination -> counts[destination] > 0)
        .mapToObj(destination -> new Tuple2<>(destination, hashes[destination].array()));
  }

  private static KeyBatch refill(KeyBatch batch, byte[] hashes, KeyForm form) {
    batch.clear();
    for (ByteBuffer in = ByteBuffer.wrap(hashes); in.hasRemaining(); ) {
      batch.addHash(in.getLong(), form);
    }
    return batch;
  }

  private static <T> Stream<T> stream(Iterator<T> iterator) {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator, 0), false);
  }
}
