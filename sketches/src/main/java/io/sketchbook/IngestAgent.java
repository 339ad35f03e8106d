package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.Require;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Drains an Agrona ring buffer into sketches, in batches, hashing each key once and allocating
 * nothing. It must be the ring's only consumer. Closing it drains what the ring then holds.
 *
 * <p>Messages leave the ring only when their batch is done. So if the ring is in a mapped file, an
 * agent that is started after a crash does that batch again, and may count it twice.
 *
 * <p>If a sketch or the handler throws, the next duty cycle goes on at that very step. A message
 * that can never succeed is reported by an exception and passed over: by all sketches if it has no
 * key, or by a top-K if its key is too long.
 */
public final class IngestAgent implements Agent {
  /** Finds the key in a message. */
  @FunctionalInterface
  public interface KeyLocator {
    /** Wraps {@code key} around the bytes that are the message's key. */
    void locate(int type, DirectBuffer buffer, int index, int length, DirectBuffer key);
  }

  /** When a first-seen message is handed on. */
  public enum Delivery {
    /** Query, hand on, then add. A crash, or a second worker, may hand a message on twice. */
    AT_LEAST_ONCE,
    /** Add, then hand on. A crash between the two loses the rest of the batch. */
    AT_MOST_ONCE
  }

  private record Dedupe(MembershipFilter filter, Delivery delivery, MessageHandler handler) {}

  private final RingWindow window;
  private final KeyLocator locator;
  private final KeyForm form;
  private final KeyBatch batch;
  private final DirectBuffer key = new UnsafeBuffer(0, 0);
  private final boolean[] verdicts;
  private final LongHashSet handedOn;
  private final Runnable[] steps;

  // Where in the batch's work we are, so that it can go on after an exception.
  private int step;
  private int message;

  private IngestAgent(Builder options) {
    window = new RingWindow(options.ring, options.batchSize, options.unblockAfterNanos);
    locator = options.locator;
    form = options.form;
    batch = new KeyBatch(options.batchSize);
    verdicts = new boolean[options.batchSize];
    handedOn = new LongHashSet(2 * options.batchSize);
    List<Runnable> plan = new ArrayList<>();
    if (options.dedupe != null) {
      plan.addAll(stepsOf(options.dedupe));
    }
    options.sketches.forEach(sketch -> plan.add(stepOf(sketch)));
    steps = plan.toArray(Runnable[]::new);
  }

  /** Starts to build an agent that consumes this ring. */
  public static Builder from(RingBuffer ring) {
    return new Builder(ring);
  }

  /** Does one batch, and returns the number of its messages. */
  @Override
  public int doWork() {
    if (batch.isEmpty()) {
      fill();
    }
    int count = batch.size();
    for (; count > 0 && step < steps.length; step++) {
      steps[step].run();
      message = 0;
    }
    window.consume(count);
    batch.clear();
    step = 0;
    return count;
  }

  /** Goes on after an exception if that got it further, and throws the first at the end. */
  @Override
  public void onClose() {
    RuntimeException failure = null;
    long end = window.producerPosition();
    for (long before = -1; window.consumerPosition() < end && progress() != before; ) {
      before = progress();
      try {
        doWork();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public String roleName() {
    return "sketchbook-ingest";
  }

  private void fill() {
    int count = window.peek();
    for (int i = 0; i < count; i++) {
      try {
        batch.addHash(KeyHash.of(keyOf(i)), form);
      } catch (RuntimeException e) {
        // A later message without a key waits until it is the first of a batch.
        if (i > 0) {
          return;
        }
        window.consume(1);
        throw e;
      }
    }
  }

  private DirectBuffer keyOf(int i) {
    locator.locate(window.type(i), window.buffer(), window.index(i), window.length(i), key);
    return key;
  }

  private List<Runnable> stepsOf(Dedupe dedupe) {
    MembershipFilter filter = dedupe.filter();
    MessageHandler handler = dedupe.handler();
    return switch (dedupe.delivery()) {
      case AT_LEAST_ONCE ->
          List.of(() -> findNew(filter), () -> handOn(handler, true), () -> filter.addAll(batch));
      case AT_MOST_ONCE ->
          List.of(() -> filter.addAll(batch, verdicts), () -> handOn(handler, false));
    };
  }

  private Runnable stepOf(Sketch sketch) {
    if (sketch instanceof TopK topK) {
      return () -> countEach(topK);
    }
    return sketch instanceof FrequencySketch counts
        ? () -> counts.addAll(batch)
        : () -> ((SetSketch) sketch).addAll(batch);
  }

  private void findNew(MembershipFilter filter) {
    filter.mightContainAll(batch, verdicts);
    handedOn.clear();
    for (int i = 0; i < batch.size(); i++) {
      verdicts[i] = !verdicts[i] && handedOn.add(batch.hash(i));
    }
  }

  private void handOn(MessageHandler handler, boolean againOnFailure) {
    while (message < batch.size()) {
      int i = message;
      message = againOnFailure ? i : i + 1;
      if (verdicts[i]) {
        handler.onMessage(window.type(i), window.buffer(), window.index(i), window.length(i));
      }
      message = i + 1;
    }
  }

  /** A top-K reads its keys in place, on the few occasions when it needs them. */
  private void countEach(TopK topK) {
    while (message < batch.size()) {
      DirectBuffer bytes = keyOf(message);
      try {
        topK.count(batch.hash(message), 1, form.flag, bytes, 0, bytes.capacity());
      } catch (IllegalArgumentException tooLong) {
        message++;
        throw tooLong;
      }
      message++;
    }
  }

  /** Returns a number that changes whenever the agent gets further. */
  private long progress() {
    return KeyHash.of(window.consumerPosition()) + ((long) step << 32) + message;
  }

  /** What an agent does with each message. */
  public static final class Builder {
    private final RingBuffer ring;
    private final List<Sketch> sketches = new ArrayList<>();
    private @Nullable Dedupe dedupe;
    private KeyLocator locator =
        (type, buffer, index, length, key) -> key.wrap(buffer, index, length);
    private KeyForm form = KeyForm.BYTES;
    private int batchSize = 1024;
    private long unblockAfterNanos = TimeUnit.SECONDS.toNanos(30);

    private Builder(RingBuffer ring) {
      this.ring = ring;
    }

    /** Adds every key to a filter or a distinct counter. */
    public Builder into(SetSketch sketch) {
      sketches.add(sketch);
      return this;
    }

    /** Counts every key in a Count-Min or a top-K. */
    public Builder into(FrequencySketch sketch) {
      sketches.add(sketch);
      return this;
    }

    /** Adds every key to a filter, and hands on each message whose key is new, at least once. */
    public Builder firstSeen(MembershipFilter filter, MessageHandler handler) {
      return firstSeen(filter, Delivery.AT_LEAST_ONCE, handler);
    }

    /** Does the same, with a choice of what a crash costs. An agent has one such filter. */
    public Builder firstSeen(MembershipFilter filter, Delivery delivery, MessageHandler handler) {
      if (dedupe != null) {
        throw new IllegalStateException("first-seen messages already come from " + dedupe.filter());
      }
      if (delivery == Delivery.AT_MOST_ONCE && filter instanceof CountingBloomFilter) {
        throw new IllegalArgumentException(filter + " may have several winners for one key");
      }
      dedupe = new Dedupe(filter, delivery, handler);
      return this;
    }

    /** Sets where the key is; by default, it is the whole message. */
    public Builder key(KeyLocator locator) {
      this.locator = locator;
      return this;
    }

    /** Says that each key is a little-endian {@code long}, for {@link Sketch#keyForms} to tell. */
    public Builder longKeys() {
      form = KeyForm.LONG;
      return this;
    }

    /** Sets the most messages in a batch; 1,024 by default. The agent never waits to fill one. */
    public Builder batchSize(int messages) {
      batchSize = (int) Require.inRange("batchSize", messages, 1, KeyBatch.MAX_CAPACITY);
      return this;
    }

    /**
     * Sets how long a half-written message may hold up the ring before its producer is taken for
     * dead; 30 seconds by default. It must be longer than any pause of a living producer.
     */
    public Builder unblockAfter(Duration timeout) {
      unblockAfterNanos =
          Require.inRange(
              "the timeout in nanoseconds",
              TimeUnit.NANOSECONDS.convert(timeout),
              1,
              Long.MAX_VALUE);
      return this;
    }

    /** Returns the agent, for an {@link org.agrona.concurrent.AgentRunner} to run. */
    public IngestAgent build() {
      if (dedupe == null && sketches.isEmpty()) {
        throw new IllegalStateException("the agent has no sketch, so it would discard messages");
      }
      return new IngestAgent(this);
    }
  }
}
