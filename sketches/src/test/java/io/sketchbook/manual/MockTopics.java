package io.sketchbook.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What a broker keeps between the lives of a worker: its input, offsets and committed output. */
final class MockTopics {
  private static final int POLL_SIZE = 3;

  private final Map<TopicPartition, List<String>> input = new HashMap<>();
  private final Map<TopicPartition, Long> committed = new HashMap<>();
  private final List<String> output = new ArrayList<>();

  /** Each argument is a partition. Each letter is a record's key and value, and '-' has no key. */
  MockTopics(String... partitions) {
    for (int i = 0; i < partitions.length; i++) {
      input.put(
          new TopicPartition("input", i),
          partitions[i].chars().mapToObj(Character::toString).toList());
    }
    rewind();
  }

  void rewind() {
    input.keySet().forEach(partition -> committed.put(partition, 0L));
  }

  List<String> output() {
    return output;
  }

  /**
   * Calls the loop's body with new clients until the input ends or the body throws. A poll takes
   * three records from each partition.
   */
  void run(BiConsumer<Consumer<byte[], byte[]>, Producer<byte[], byte[]>> onePoll) {
    var consumer = new MockConsumer<byte[], byte[]>("none");
    var producer =
        new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    consumer.assign(input.keySet());
    committed.forEach(consumer::seek);
    producer.initTransactions();
    try {
      while (fetchInto(consumer)) {
        onePoll.accept(consumer, producer);
      }
    } finally {
      producer.history().forEach(record -> output.add(new String(record.value(), UTF_8)));
      for (var groups : producer.consumerGroupOffsetsHistory()) {
        for (var offsets : groups.values()) {
          offsets.forEach((partition, next) -> committed.put(partition, next.offset()));
        }
      }
    }
  }

  private boolean fetchInto(MockConsumer<byte[], byte[]> consumer) {
    boolean fetched = false;
    for (var entry : input.entrySet()) {
      TopicPartition partition = entry.getKey();
      List<String> letters = entry.getValue();
      int from = (int) consumer.position(partition);
      for (int offset = from; offset < Math.min(from + POLL_SIZE, letters.size()); offset++) {
        byte[] value = letters.get(offset).getBytes(UTF_8);
        byte[] key = value[0] == '-' ? null : value;
        consumer.addRecord(
            new ConsumerRecord<>("input", partition.partition(), offset, key, value));
        fetched = true;
      }
    }
    return fetched;
  }
}
