package io.sketchbook.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.IngestAgent;
import io.sketchbook.IngestAgent.KeyLocator;
import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.support.IngestFixture;
import io.sketchbook.testkit.ThisProcess;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An agent that feeds a keyed HyperLogLog. A message is a key of one byte, and then its group. */
class IngestPairsTest extends IngestFixture {
  private static final KeyLocator GROUP =
      (type, message, group) -> {
        if (message.capacity() > 1) {
          group.wrap(message, 1, message.capacity() - 1);
        }
      };

  @Test
  void eachSketchHasItsOwnGroupsAcrossBatches() {
    KeyedHyperLogLog bySection = store.keyedHyperLogLog("sections");
    IngestAgent agent =
        intoPages()
            .into(bySection, (type, message, group) -> group.wrap(message, 1, 2))
            .batchSize(2)
            .build();
    write("1/a/x", "2/a/x", "1/a/x", "3/a/y", "1/b");
    agent.onClose();
    assertThat(pages().top(9)).hasToString("[/a/x=2, /a/y=1, /b=1]");
    assertThat(bySection.top(9)).hasToString("[/a=3, /b=1]");
    pages().add("/b", "1");
    assertThat(pages().estimate("/b")).isOne();
  }

  @Test
  void aMessageWithoutAUsableGroupIsLeftOutOfThatSketchAlone() {
    IngestAgent agent = intoPages().into(counts()).build();
    write("1/a", "2", "3" + "x".repeat(4097), "4/a", "5/b", "6");
    assertThatIllegalArgumentException()
        .isThrownBy(agent::onClose)
        .withMessageContainingAll("pages", "passed over a message", "wrapped no group")
        .satisfies(e -> assertThat(e.getSuppressed()).hasSize(2))
        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("4097 bytes"));
    assertThat(pages().top(9)).hasToString("[/a=2, /b=1]");
    assertThat(counts().total()).isEqualTo(6);
    assertThat(ring.size()).isZero();
  }

  @Test
  void aLocatorThatThrowsForEveryMessageHoldsNothingUp() {
    IngestAgent agent =
        IngestAgent.from(ring).into(pages(), (type, in, group) -> group.wrap(in, 9, 9)).build();
    write("a", "b", "c");
    assertThatIllegalArgumentException()
        .isThrownBy(agent::onClose)
        .withCauseInstanceOf(IndexOutOfBoundsException.class);
    assertThat(ring.size()).isZero();
    assertThat(pages().top(9)).isEmpty();
  }

  @Test
  void aFailingSketchLeavesItsPairsInTheRing() {
    IngestAgent agent = intoPages().build();
    store.delete("pages");
    write("1/a", "2/a");
    assertThatThrownBy(agent::onClose).isInstanceOf(NoSuchSketchException.class);
    intoPages().build().onClose();
    assertThat(pages().top(9)).hasToString("[/a=2]");
  }

  @Test
  @Tag("slow")
  void allocatesNothing() {
    IngestAgent agent =
        IngestAgent.from(ring)
            .key((type, message, key) -> key.wrap(message, 0, Long.BYTES))
            .longKeys()
            .into(pages(), (type, message, group) -> group.wrap(message, Long.BYTES, Long.BYTES))
            .build();
    UnsafeBuffer message = new UnsafeBuffer(new byte[2 * Long.BYTES]);
    long bytes =
        ThisProcess.steadyAllocation(
            number -> {
              message.putLong(0, number % 100);
              message.putLong(Long.BYTES, number % 10);
              ring.write(1, message, 0, message.capacity());
              agent.doWork();
            });
    assertThat(bytes).isZero();
    assertThat(pages().estimate(7)).isEqualTo(10);
    assertThat(pages().keyForms()).containsExactly(KeyForm.LONG);
  }

  private KeyedHyperLogLog pages() {
    return store.keyedHyperLogLog("pages");
  }

  private IngestAgent.Builder intoPages() {
    return IngestAgent.from(ring)
        .key((type, message, key) -> key.wrap(message, 0, 1))
        .into(pages(), GROUP);
  }
}
