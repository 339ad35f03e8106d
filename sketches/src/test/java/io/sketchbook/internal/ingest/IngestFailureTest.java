package io.sketchbook.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.HyperLogLog;
import io.sketchbook.IngestAgent;
import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.SketchFullException;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.support.IngestFixture;
import io.sketchbook.support.Rings;
import io.sketchbook.testkit.Threads;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.concurrent.MessageHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What an agent does when its handler, its locator or a sketch throws. */
class IngestFailureTest extends IngestFixture {
  private final RuntimeException failure = new IllegalStateException("the handler failed");
  private int failuresLeft;

  @ParameterizedTest
  @CsvSource({"AT_LEAST_ONCE, abc", "AT_MOST_ONCE, ac"})
  void aFailedHandlerGetsTheMessageAgainUnlessThatIsForbidden(Delivery delivery, String expected) {
    IngestAgent agent = failingAtB(delivery, 1);
    write("a", "b", "c");
    assertThatThrownBy(agent::doWork).isSameAs(failure);
    assertThat(ring.consumerPosition()).isZero();
    assertThat(agent.doWork()).isEqualTo(3);
    assertThat(String.join("", handedOn)).isEqualTo(expected);
    assertThat(counts().total()).isEqualTo(3);
  }

  @Test
  void aLastingFailureLetsTheRunnerIdle() throws Exception {
    IngestAgent agent = failingAtB(Delivery.AT_LEAST_ONCE, 2);
    write("a", "b", "c");
    assertThatThrownBy(agent::doWork).isSameAs(failure);
    long start = System.nanoTime();
    assertThatThrownBy(agent::doWork).isSameAs(failure);
    Threads.await("the batch is done", () -> agent.doWork() == 3);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(100_000_000);
    assertThat(handedOn).containsExactly("a", "b", "c");
  }

  @Test
  void closingGoesOnAfterOneFailure() {
    IngestAgent agent = failingAtB(Delivery.AT_LEAST_ONCE, 1);
    write("b", "c");
    assertThatThrownBy(agent::onClose).isSameAs(failure);
    assertThat(handedOn).containsExactly("b", "c");
  }

  @Test
  void closingLeavesToTheNextAgentWhatItCannotDo() {
    IngestAgent agent = failingAtB(Delivery.AT_LEAST_ONCE, Integer.MAX_VALUE);
    write("a", "b", "c");
    assertThatThrownBy(agent::onClose).isSameAs(failure);
    handingOn().build().onClose();
    assertThat(handedOn).containsExactly("a", "a", "b", "c");
  }

  @ParameterizedTest
  @EnumSource
  void aFullFilterHoldsTheBatchUntilItIsReplaced(Delivery delivery) {
    BloomFilter small = store.bloom("small", 10, 1e-6);
    IngestAgent agent = handingOn(small, delivery).into(counts()).batchSize(3000).build();
    List<String> keys = IntStream.range(0, 3000).mapToObj(i -> "key " + i).toList();
    keys.forEach(this::write);
    assertThatThrownBy(agent::doWork).isInstanceOf(SketchFullException.class);
    assertThatThrownBy(agent::doWork).isInstanceOf(SketchFullException.class);

    store.bloom("larger", 3000, 1e-9);
    store.replace("small", "larger");
    agent.onClose();

    assertThat(handedOn).isEqualTo(keys);
    assertThat(keys).allMatch(small::mightContain);
    assertThat(counts().total()).isEqualTo(3000);
  }

  @Test
  void sketchesBeforeAFailingOneDoNotCountTwice() {
    HyperLogLog deleted = store.hyperLogLog("deleted");
    IngestAgent agent = IngestAgent.from(ring).into(counts()).into(deleted).build();
    store.delete("deleted");
    write("a");
    assertThatThrownBy(agent::onClose).isInstanceOf(NoSuchSketchException.class);
    assertThat(counts().total()).isOne();
    assertThat(ring.consumerPosition()).isZero();
  }

  @Test
  void messagesWithoutAKeyAreReportedAndPassedOver() {
    IngestAgent agent =
        handingOn()
            .into(counts())
            .key(
                (type, message, key) -> {
                  if (message.capacity() > 0) {
                    key.wrap(message, 0, 3);
                  }
                })
            .build();
    write("one", "x", "two", "", "six");
    assertThatIllegalArgumentException()
        .isThrownBy(agent::onClose)
        .withMessageContaining("passed over a message of type 1 and 1 bytes")
        .withCauseInstanceOf(IndexOutOfBoundsException.class)
        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("wrapped no key"));
    assertThat(handedOn).containsExactly("one", "two", "six");
    assertThat(counts().total()).isEqualTo(3);
  }

  @Test
  void aLongKeyMustHaveEightBytes() {
    write("1234");
    assertThatIllegalArgumentException()
        .isThrownBy(handingOn().longKeys().build()::doWork)
        .withMessageContaining("4 bytes is not a long");
    assertThat(ring.size()).isZero();
  }

  @Test
  void aTopKPassesOverAKeyThatIsTooLong() {
    TopK top = store.openOrCreate("top", TopKSpec.of(5).withMaxKeyLength(8));
    IngestAgent agent = IngestAgent.from(ring).into(top).into(counts()).build();
    write("a", "123456789", "a", "b");
    assertThatIllegalArgumentException().isThrownBy(agent::doWork).withMessageContaining("9 bytes");
    assertThat(agent.doWork()).isEqualTo(4);
    assertThat(top.top()).hasToString("[a=2, b=1]");
    assertThat(counts().total()).isEqualTo(4);
  }

  private IngestAgent failingAtB(Delivery delivery, int times) {
    failuresLeft = times;
    MessageHandler handler =
        (type, buffer, index, length) -> {
          if (buffer.getByte(index) == 'b' && failuresLeft-- > 0) {
            throw failure;
          }
          Rings.collectInto(handedOn).onMessage(type, buffer, index, length);
        };
    return IngestAgent.from(ring).firstSeen(seen(), delivery, handler).into(counts()).build();
  }
}
