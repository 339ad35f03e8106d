package examples;

import static java.util.Map.entry;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Forwards the first record with each key from one Kafka topic to another, until it is killed.
 * Start several on one store, each with a name of its own that it keeps across restarts.
 *
 * <p>A key enters the filter only once its record is committed to the output, so a replay loses
 * nothing. A kill between the commit and the adds leaves the keys of one poll out of the filter,
 * and each is forwarded once more if it comes again.
 */
public final class KafkaDeduper {
  private KafkaDeduper() {}

  public static void main(String[] args) {
    if (args.length != 5) {
      System.err.println("usage: KafkaDeduper STORE BROKERS INPUT OUTPUT WORKER_NAME");
      System.exit(2);
    }
    String output = args[3];
    String worker = output + "-" + args[4];
    Map<String, Object> reading =
        Map.ofEntries(
            entry("bootstrap.servers", args[1]),
            entry("group.id", "dedupe-" + output),
            entry("group.instance.id", worker),
            entry("enable.auto.commit", false),
            entry("auto.offset.reset", "earliest"),
            entry("isolation.level", "read_committed"));
    Map<String, Object> writing = Map.of("bootstrap.servers", args[1], "transactional.id", worker);
    var fromBytes = new ByteArrayDeserializer();
    var toBytes = new ByteArraySerializer();
    try (SketchStore store = SketchStore.open(Path.of(args[0]));
        var consumer = new KafkaConsumer<>(reading, fromBytes, fromBytes);
        var producer = new KafkaProducer<>(writing, toBytes, toBytes)) {
      // A false positive drops a record for good, so the rate is one in a billion.
      MembershipFilter seen = store.scalableBloom("forwarded/" + output, 1_000_000, 1e-9);
      producer.initTransactions(); // settles the transaction that a killed worker left open
      consumer.subscribe(List.of(args[2]));
      while (true) {
        forwardOnePoll(consumer, producer, output, seen);
      }
    }
  }

  /**
   * Forwards one poll in one transaction, so nothing is uncommitted during the next poll, where
   * partitions change hands. If this throws, close both clients: new ones resume at the committed
   * offsets, whereas this consumer would skip the poll.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the commit reports a failed send
  public static void forwardOnePoll(
      Consumer<byte[], byte[]> consumer,
      Producer<byte[], byte[]> producer,
      String output,
      MembershipFilter seen) {
    ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofSeconds(1));
    if (records.isEmpty()) {
      return;
    }
    Set<byte[]> sent = new TreeSet<>(Arrays::compare); // catches repeats within this poll
    producer.beginTransaction();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      byte[] key = record.key();
      if (key == null || (!seen.mightContain(key) && sent.add(key))) {
        producer.send(new ProducerRecord<>(output, null, key, record.value(), record.headers()));
      }
    }
    try {
      producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
      producer.commitTransaction();
    } catch (CommitFailedException groupHasRebalanced) {
      producer.abortTransaction();
      for (TopicPartition partition : records.partitions()) {
        consumer.seek(partition, records.records(partition).get(0).offset());
      }
      return;
    }
    sent.forEach(seen::add); // only now is the output durable
  }
}
