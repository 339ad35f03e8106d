package io.sketchbook.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.agrona.concurrent.ringbuffer.RingBufferDescriptor.TAIL_POSITION_OFFSET;
import static org.agrona.concurrent.ringbuffer.RingBufferDescriptor.TRAILER_LENGTH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.sketchbook.IngestAgent;
import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.SketchStore;
import io.sketchbook.support.IngestFixture;
import io.sketchbook.support.Rings;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Agents and producers that die, with the ring in a mapped file. */
@Tag("slow")
class IngestKillTest extends IngestFixture {
  private static final Duration BRIEFLY = Duration.ofMillis(8);

  @ParameterizedTest
  @CsvSource({"AT_LEAST_ONCE, MANY_TO_ONE, abcdefefghij", "AT_MOST_ONCE, ONE_TO_ONE, abcdefij"})
  void aKillInTheHandlerRepeatsOrLosesOneBatch(Delivery delivery, Rings type, String expected)
      throws Exception {
    ring = type.inFile(ringFile());
    write("a", "b", "c", "d", "e", "f", "g", "h", "i", "j");
    try (ChildJvm worker = start(Worker.class, type, directory, delivery, "f")) {
      do {
        handedOn.add(worker.readLine());
      } while (!handedOn.contains("f"));
      worker.kill();
    }
    handingOn(seen(), delivery).into(counts()).build().onClose();
    assertThat(String.join("", handedOn)).isEqualTo(expected);
    assertThat(counts().total()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({"AT_LEAST_ONCE, ONE_TO_ONE", "AT_MOST_ONCE, MANY_TO_ONE"})
  void killsAtAnyMomentKeepThePromise(Delivery delivery, Rings type) throws Exception {
    killBusyWorkers(delivery, type, 2);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("stress")
  void manyKillsKeepThePromise(Delivery delivery) throws Exception {
    killBusyWorkers(delivery, Rings.MANY_TO_ONE, 20);
  }

  @ParameterizedTest
  @CsvSource({"0", "4", "12", "20", "1024"})
  void anAgentThatDiesWhileFreeingABatchLeavesAUsableRing(int bytesZeroed) {
    ByteBuffer memory = ByteBuffer.allocateDirect(1024 + TRAILER_LENGTH);
    ring =
        new ManyToOneRingBuffer(
            new UnsafeBuffer(memory) {
              @Override
              public void setMemory(int index, int length, byte value) {
                super.setMemory(index, bytesZeroed, value);
                throw new IllegalStateException("killed");
              }
            });
    IntStream.range(0, 32).forEach(i -> write("a message of 24 bytes " + (10 + i)));
    assertThatIllegalStateException().isThrownBy(handingOn().into(counts()).build()::doWork);

    ring = Rings.MANY_TO_ONE.over(memory);
    IngestAgent successor = handingOn().into(counts()).build();
    assertThat(successor.doWork()).isZero();
    write("next");
    assertThat(successor.doWork()).isOne();
    assertThat(handedOn).hasSize(33).endsWith("next");
    assertThat(counts().total()).isEqualTo(33);
  }

  @ParameterizedTest
  @EnumSource
  void aProducerKilledInMidWriteCostsItsMessageAlone(Rings type) throws Exception {
    ring = type.inFile(ringFile());
    try (ChildJvm producer = start(Producer.class, type)) {
      producer.expect("ready");
      producer.kill();
    }
    write("after");
    assertClosingDropsAMessage();
    assertThat(handedOn).containsExactly("before", "after");
  }

  @ParameterizedTest
  @CsvSource({"MANY_TO_ONE, 0", "MANY_TO_ONE, 15", "ONE_TO_ONE, 0", "ONE_TO_ONE, 15"})
  void aProducerThatDiedAfterMovingTheTailCostsOneMessageEvenPastTheWrap(
      Rings type, int messagesBefore) {
    ring = type.inMemory(256);
    IntStream.range(0, messagesBefore).forEach(i -> write("before"));
    IngestAgent.from(ring).into(counts()).build().onClose();
    ring.buffer().getAndAddLong(ring.capacity() + TAIL_POSITION_OFFSET, 40);
    write("after");
    assertClosingDropsAMessage();
    assertThat(handedOn).containsExactly("after");
  }

  @Test
  void closingWaitsForASlowProducer() throws Exception {
    IngestAgent agent = handingOn().build();
    int claim = ring.tryClaim(1, 4);
    write("behind");
    Threads.run(
        2,
        thread -> {
          if (thread == 0) {
            agent.onClose();
          } else {
            Thread.sleep(20);
            ring.buffer().putStringWithoutLengthUtf8(claim, "slow");
            ring.commit(claim);
          }
        });
    assertThat(handedOn).containsExactly("slow", "behind");
  }

  @Test
  void aPauseOfTheAgentIsNotHeldAgainstAProducer() throws Exception {
    IngestAgent agent = handingOn().unblockAfter(BRIEFLY).build();
    int claim = ring.tryClaim(1, 0);
    assertThat(agent.doWork()).isZero();
    Thread.sleep(2 * BRIEFLY.toMillis());
    assertThat(agent.doWork()).isZero();
    ring.commit(claim);
    assertThat(agent.doWork()).isOne();
  }

  private void assertClosingDropsAMessage() {
    assertThatIllegalStateException()
        .isThrownBy(handingOn().unblockAfter(BRIEFLY).build()::onClose)
        .withMessageContaining("left unfinished for 8 ms");
    assertThat(ring.size()).isZero();
  }

  private void killBusyWorkers(Delivery delivery, Rings type, int kills) throws Exception {
    ring = type.inFile(ringFile());
    List<String> sent = new ArrayList<>();
    for (int kill = 0; kill < kills; kill++) {
      while (Rings.offer(ring, "#" + sent.size())) {
        sent.add("#" + sent.size());
      }
      try (ChildJvm worker = start(Worker.class, type, directory, delivery, "never")) {
        for (int i = 0; i < 1000; i++) {
          handedOn.add(worker.readLine());
        }
        worker.kill();
        worker.process().inputReader(UTF_8).lines().forEach(handedOn::add);
      }
    }
    handingOn(seen(), delivery).into(counts()).build().onClose();

    int atStake = kills * Worker.BATCH;
    long distinct = handedOn.stream().distinct().count();
    if (delivery == Delivery.AT_LEAST_ONCE) {
      assertThat(distinct).isEqualTo(sent.size());
      assertThat(handedOn).hasSizeLessThanOrEqualTo(sent.size() + atStake);
    } else {
      assertThat(distinct).isEqualTo(handedOn.size()).isGreaterThanOrEqualTo(sent.size() - atStake);
    }
    assertThat(sent).allMatch(seen()::mightContain);
    assertThat(counts().total()).isBetween((long) sent.size(), (long) sent.size() + atStake);
  }

  private Path ringFile() {
    return scratch.resolve("ring");
  }

  private ChildJvm start(Class<?> main, Object... arguments) throws IOException {
    List<String> flags = new ArrayList<>(ChildJvm.mapping(0));
    flags.add("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
    flags.add("-Dring=" + ringFile());
    return ChildJvm.start(flags, main, arguments);
  }

  private static RingBuffer childsRing(String type) {
    return Rings.valueOf(type).inFile(Path.of(System.getProperty("ring")));
  }

  /** Prints the messages that it is handed, and hangs after a given one or when it has no more. */
  static final class Worker {
    static final int BATCH = 4;

    private Worker() {}

    public static void main(String[] args) {
      SketchStore store = SketchStore.open(Path.of(args[1]));
      MessageHandler printer =
          (type, buffer, index, length) -> {
            String text = buffer.getStringWithoutLengthUtf8(index, length);
            System.out.print(text + "\n");
            if (text.equals(args[3])) {
              hang();
            }
          };
      IngestAgent.from(childsRing(args[0]))
          .firstSeen(store.bloom("seen", 100_000, 1e-9), Delivery.valueOf(args[2]), printer)
          .into(store.countMin("counts", 1e-4, 1e-3))
          .batchSize(BATCH)
          .build()
          .onClose();
      hang();
    }

    private static void hang() {
      try {
        ChildJvm.receive();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Writes one message and half of another. */
  static final class Producer {
    private Producer() {}

    public static void main(String[] args) throws IOException {
      RingBuffer ring = childsRing(args[0]);
      Rings.offer(ring, "before");
      ring.buffer().putStringWithoutLengthUtf8(ring.tryClaim(1, 40), "half of a message");
      ChildJvm.awaitGo();
    }
  }
}
