package io.sketchbook.manual;

import static org.assertj.core.api.Assertions.assertThat;

import examples.KafkaDeduper;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.IntegerDeserializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs two workers of the Kafka example against a real broker, which the stress profile brings. */
@Tag("stress")
class KafkaDeduperKillTest {
  private static final int RECORDS = 1_200_000;
  private static final int PARTITIONS = 4;
  private static final int KILLS = 20;
  private static final int MAX_POLL_RECORDS = 500;
  private static final String GROUP = "dedupe-output";

  @TempDir Path dir;
  private final Random random = new Random(1);
  private String broker;

  @Test
  void killsAndRebalancesLoseNoKeyAndRepeatAtMostAPollForEachKill() throws Exception {
    try (ChildJvms children = new ChildJvms();
        Admin admin = startBroker(children)) {
      admin.createTopics(List.of(topic("input"), topic("output"))).all().get();
      BitSet missing = writeInput();
      int keys = missing.cardinality();

      ChildJvm[] workers = {startWorker(children, 0), startWorker(children, 1)};
      for (int kill = 1; kill <= KILLS; kill++) {
        awaitCommitted(admin, (long) RECORDS * kill / (KILLS + 2), workers);
        if (kill % 4 == 0) {
          expel(admin, 0);
          awaitCommitted(admin, committed(admin) + 4 * MAX_POLL_RECORDS, workers);
        }
        int victim = kill % 2;
        workers[victim].kill();
        workers[victim] = startWorker(children, victim);
      }
      awaitCommitted(admin, RECORDS, workers);

      int forwarded = readOutput(missing);
      int lost = missing.cardinality();
      int repeated = forwarded - (keys - lost);
      System.out.printf("%d keys: %d lost, %d repeated%n", keys, lost, repeated);
      assertThat(lost).isZero();
      assertThat(repeated).isLessThanOrEqualTo(KILLS * MAX_POLL_RECORDS);
    }
  }

  private Admin startBroker(ChildJvms children) throws Exception {
    broker = freeAddress();
    String settings =
        """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%s,CONTROLLER://%s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%2$s
        log.dirs=%s
        offsets.topic.num.partitions=1
        offsets.topic.replication.factor=1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        """
            .formatted(broker, freeAddress(), dir.resolve("logs"));
    Path file = Files.writeString(dir.resolve("broker.properties"), settings);
    Class<?> storageTool = Class.forName("kafka.tools.StorageTool");
    children.start(storageTool, "format", "-t", Uuid.randomUuid(), "-c", file).finish();
    children.start(Class.forName("kafka.Kafka"), file);
    return Admin.create(Map.of("bootstrap.servers", broker));
  }

  private ChildJvm startWorker(ChildJvms children, int name) throws IOException {
    return children.start(
        KafkaDeduper.class, dir.resolve("store"), broker, "input", "output", name);
  }

  /** Puts a living worker out of the group, so that the broker refuses its next offsets. */
  private static void expel(Admin admin, int name) throws Exception {
    var member = List.of(new MemberToRemove("output-" + name));
    admin
        .removeMembersFromConsumerGroup(GROUP, new RemoveMembersFromConsumerGroupOptions(member))
        .all()
        .get();
  }

  /** Returns the keys. A third of the records repeat one, from the last few or from long before. */
  private BitSet writeInput() {
    BitSet keys = new BitSet();
    var ints = new IntegerSerializer();
    try (var producer = new KafkaProducer<>(Map.of("bootstrap.servers", broker), ints, ints)) {
      for (int i = 0; i < RECORDS; i++) {
        int key = keys.length();
        if (i % 3 == 2) {
          key -= 1 + random.nextInt(random.nextBoolean() ? Math.min(key, 100) : key);
        }
        keys.set(key);
        var unused = producer.send(new ProducerRecord<>("input", key, i));
      }
    }
    return keys;
  }

  /** Clears each key of the committed output, and returns the number of its records. */
  private int readOutput(BitSet missing) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker, "isolation.level", "read_committed");
    var ints = new IntegerDeserializer();
    var partitions =
        IntStream.range(0, PARTITIONS).mapToObj(i -> new TopicPartition("output", i)).toList();
    int records = 0;
    try (var consumer = new KafkaConsumer<>(settings, ints, ints)) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      // The broker may still be marking the last transaction, so ask for the end each time.
      while (consumer.endOffsets(partitions).entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          missing.clear(record.key());
          records++;
        }
      }
    }
    return records;
  }

  private static void awaitCommitted(Admin admin, long records, ChildJvm[] workers)
      throws Exception {
    while (committed(admin) < Math.min(records, RECORDS)) {
      for (ChildJvm worker : workers) {
        assertThat(worker.process().isAlive()).as(worker.errors()).isTrue();
      }
      Thread.sleep(100);
    }
  }

  private static long committed(Admin admin) throws Exception {
    var offsets = admin.listConsumerGroupOffsets(GROUP).partitionsToOffsetAndMetadata().get();
    return offsets.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
  }

  private static NewTopic topic(String name) {
    return new NewTopic(name, PARTITIONS, (short) 1);
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return "localhost:" + socket.getLocalPort();
    }
  }
}
