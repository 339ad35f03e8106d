package io.sketchbook;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sketchbook.format.internal.Require;
import io.sketchbook.internal.ingest.IngestBatch;
import io.sketchbook.internal.ingest.MessageCursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Drains an Agrona ring buffer into sketches, in batches, hashing each key once and allocating
 * nothing. It must be the ring's only consumer. Closing it drains what the ring then holds.
 *
 * <p>Messages leave the ring only when their batch is done. So if the ring is in a mapped file, an
 * agent that is started after a crash does that batch again, and may count it twice. A sliding
 * sketch counts a message at the time when the agent takes it, however long it has waited.
 *
 * <p>If a sketch or the handler throws, the next duty cycle goes on at that very step. A message
 * that can never succeed is reported by an exception and passed over: by all sketches if it has no
 * key, by a top-K if its key is too long, or by a keyed HyperLogLog if it has no group or the
 * group's name is too long.
 */
public final class IngestAgent implements Agent {
  /**
   * Finds the key, or the name of the group, in a message. It may be asked twice about a message,
   * and must then give the same answer.
   */
  @FunctionalInterface
  public interface KeyLocator {
    /**
     * Points a buffer at the bytes of a message's key. If this throws or wraps nothing, the agent
     * reports that and skips the message.
     *
     * @param type the message's type id in the ring buffer
     * @param message the whole message, from index 0; it is valid only during this call
     * @param key the buffer to wrap around the key, as in {@code key.wrap(message, 8, 16)}
     */
    void locate(int type, DirectBuffer message, DirectBuffer key);
  }

  /** Whether a crash may repeat or lose the call to the handler for a message whose key is new. */
  public enum Delivery {
    /**
     * The agent queries the filter, calls the handler, and then adds the key. A crash, or a second
     * worker, may repeat a call. A crash loses nothing only if the handler's work is durable when
     * it returns.
     */
    AT_LEAST_ONCE,
    /**
     * The agent adds the key, and then calls the handler. No call is repeated, but a crash between
     * the two steps loses the rest of the batch.
     */
    AT_MOST_ONCE
  }

  private record FirstSeen(MembershipFilter filter, Delivery delivery, MessageHandler handler) {}

  /** A sketch to feed and, for a keyed HyperLogLog, where a message's group is. */
  private record Target(Sketch sketch, @Nullable KeyLocator group) {}

  private static final int MAX_BATCH_SIZE = 1 << 16;
  private static final long RETRY_PAUSE_NANOS = MILLISECONDS.toNanos(100);
  private static final long GAP_PAUSE_NANOS = MILLISECONDS.toNanos(1);

  private final MessageCursor cursor;
  private final IngestBatch batch;

  // A runner does not idle after an exception, so a lasting one would flood its error handler.
  private long progressAtFailure;
  private boolean stuck;
  private long retryAt;

  private IngestAgent(Builder options) {
    long patience = MILLISECONDS.toNanos(options.unblockAfterMillis);
    cursor = new MessageCursor(options.ring, options.batchSize, patience);
    KeyBatch keys = new KeyBatch(options.batchSize);
    batch = new IngestBatch(cursor, keys.keys, options.locator::locate, options.form.flag);
    if (options.firstSeen != null) {
      plan(options.firstSeen, keys);
    }
    options.targets.forEach(target -> plan(target, keys, options.form));
  }

  /**
   * Starts to build an agent.
   *
   * @param ring the ring buffer to drain, which must have no other consumer
   * @return a builder, which needs at least one sketch
   */
  public static Builder from(RingBuffer ring) {
    return new Builder(ring);
  }

  /**
   * Processes one batch of messages. An exception from a sketch, the locator or the handler is
   * passed on, and the next call resumes the batch. A step that has failed twice in a row is
   * retried ten times a second.
   *
   * @return the number of messages processed; 0 if there were none, or a retry is not yet due
   */
  @Override
  public int doWork() {
    return stuck && System.nanoTime() - retryAt < 0 ? 0 : attempt();
  }

  /**
   * Drains what the ring holds now, and waits for messages that are being written. It gives up at a
   * step that fails twice in a row, and leaves the rest in the ring. It closes no sketch.
   *
   * @throws RuntimeException the first failure while draining, with any others suppressed
   */
  @Override
  public void onClose() {
    RuntimeException failure = null;
    long end = cursor.tail();
    stuck = false;
    while (cursor.head() < end && !stuck) {
      try {
        if (attempt() == 0) {
          LockSupport.parkNanos(GAP_PAUSE_NANOS);
        }
      } catch (RuntimeException e) {
        if (failure == null) {
          failure = e;
        } else if (!failure.equals(e)) {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** {@return {@code sketchbook-ingest}, which names the runner's thread} */
  @Override
  public String roleName() {
    return "sketchbook-ingest";
  }

  private void plan(FirstSeen firstSeen, KeyBatch keys) {
    MembershipFilter filter = firstSeen.filter();
    if (firstSeen.delivery() == Delivery.AT_MOST_ONCE) {
      batch.planAtMostOnce(isNew -> filter.addAll(keys, isNew), firstSeen.handler());
    } else {
      batch.planAtLeastOnce(
          found -> filter.mightContainAll(keys, found),
          firstSeen.handler(),
          () -> filter.addAll(keys));
    }
  }

  private void plan(Target target, KeyBatch keys, KeyForm form) {
    Sketch sketch = target.sketch();
    KeyLocator group = target.group();
    if (group != null && sketch instanceof KeyedHyperLogLog keyed) {
      KeyBatch groups = keyed.newBatch(keys.capacity());
      KeyBatch members = new KeyBatch(keys.capacity());
      batch.planPairs(
          keyed, group::locate, groups.keys, members.keys, () -> keyed.addAll(groups, members));
    } else if (sketch instanceof TopK || sketch instanceof SlidingTopK) {
      FrequencySketch topK = (FrequencySketch) sketch;
      KeyBatch kept = topK.newBatch(keys.capacity());
      batch.planKept(
          topK,
          kept.keys,
          () -> topK.addAll(kept),
          (hash, key) -> topK.count(hash, 1, form.flag, key, 0, key.capacity()));
    } else if (sketch instanceof FrequencySketch counts) {
      batch.plan(() -> counts.addAll(keys));
    } else {
      batch.plan(() -> ((KeySetSketch) sketch).addAll(keys));
    }
  }

  private int attempt() {
    stuck = false;
    try {
      return batch.process();
    } catch (Exception e) {
      long progress = batch.progress();
      stuck = progress == progressAtFailure;
      progressAtFailure = progress;
      retryAt = System.nanoTime() + RETRY_PAUSE_NANOS;
      throw e;
    }
  }

  /** Configures what an {@link IngestAgent} does with each message. */
  public static final class Builder {
    private final RingBuffer ring;
    private final List<Target> targets = new ArrayList<>();
    private @Nullable FirstSeen firstSeen;
    private KeyLocator locator = (type, message, key) -> key.wrap(message);
    private KeyForm form = KeyForm.BYTES;
    private int batchSize = 1024;
    private long unblockAfterMillis = 30_000;

    private Builder(RingBuffer ring) {
      this.ring = ring;
    }

    /**
     * Makes the agent add every message's key to a filter, or to a plain or sliding HyperLogLog.
     * Call this once for each sketch.
     *
     * @param sketch the sketch, which must stay open while the agent runs
     * @return this builder
     */
    public Builder into(KeySetSketch sketch) {
      targets.add(new Target(sketch, null));
      return this;
    }

    /**
     * Makes the agent count every message's key in a Count-Min or a top-K, plain or sliding. Call
     * this once for each sketch.
     *
     * @param sketch the sketch, which must stay open while the agent runs
     * @return this builder
     */
    public Builder into(FrequencySketch sketch) {
      targets.add(new Target(sketch, null));
      return this;
    }

    /**
     * Makes the agent add every message's key to the message's group in a keyed HyperLogLog. Call
     * this once for each sketch. A message that has no group, or whose group's name is longer than
     * 4,096 bytes, is reported and left out of this sketch alone.
     *
     * @param sketch the sketch, which must stay open while the agent runs
     * @param group finds the bytes of the group's name in each message
     * @return this builder
     */
    public Builder into(KeyedHyperLogLog sketch, KeyLocator group) {
      targets.add(new Target(requireNonNull(sketch, "sketch"), requireNonNull(group, "group")));
      return this;
    }

    /**
     * Makes the agent add every key to a filter, and pass each message whose key is new to a
     * handler, {@linkplain Delivery#AT_LEAST_ONCE at least once}. A message whose key is a false
     * positive is not passed on.
     *
     * @param filter the filter that remembers the keys
     * @param handler gets the messages in order; its buffer is valid only during the call
     * @return this builder
     * @throws IllegalStateException if the builder already has a first-seen filter
     */
    public Builder firstSeen(MembershipFilter filter, MessageHandler handler) {
      return firstSeen(filter, Delivery.AT_LEAST_ONCE, handler);
    }

    /**
     * Makes the agent add every key to a filter, and pass each message whose key is new to a
     * handler. A message whose key is a false positive is not passed on.
     *
     * @param filter the filter that remembers the keys
     * @param delivery whether a crash may repeat calls to the handler, or lose them
     * @param handler gets the messages in order; its buffer is valid only during the call
     * @return this builder
     * @throws IllegalStateException if the builder already has a first-seen filter
     * @throws IllegalArgumentException if a counting filter is to deliver at most once
     */
    public Builder firstSeen(MembershipFilter filter, Delivery delivery, MessageHandler handler) {
      if (firstSeen != null) {
        throw new IllegalStateException(
            "first-seen messages already come from " + firstSeen.filter());
      }
      if (delivery == Delivery.AT_MOST_ONCE && filter instanceof CountingBloomFilter) {
        throw new IllegalArgumentException(
            filter + " may have several winners for one key; use another kind of filter");
      }
      firstSeen = new FirstSeen(filter, delivery, handler);
      return this;
    }

    /**
     * Sets where the key is in a message. By default it is the whole message.
     *
     * @param locator finds the key in each message
     * @return this builder
     */
    public Builder key(KeyLocator locator) {
      this.locator = locator;
      return this;
    }

    /**
     * Declares that each key is a little-endian {@code long}, for {@link Sketch#keyForms} to
     * report. The agent then reports and skips a message whose key is not 8 bytes.
     *
     * @return this builder
     */
    public Builder longKeys() {
      form = KeyForm.LONG;
      return this;
    }

    /**
     * Sets the most messages in a batch. The agent never waits to fill one.
     *
     * @param messages from 1 to 65,536; the default is 1,024
     * @return this builder
     * @throws IllegalArgumentException if the number is out of range
     */
    public Builder batchSize(int messages) {
      batchSize = (int) Require.inRange("batchSize", messages, 1, MAX_BATCH_SIZE);
      return this;
    }

    /**
     * Sets how long a half-written message may hold up the ring before the agent takes its producer
     * for dead, and drops it. This must be longer than any pause of a living producer, which would
     * otherwise write into space that others have been given.
     *
     * @param timeout the time to wait; the default is 30 seconds
     * @return this builder
     * @throws IllegalArgumentException if the timeout is below a millisecond
     */
    public Builder unblockAfter(Duration timeout) {
      long millis = MILLISECONDS.convert(timeout);
      unblockAfterMillis =
          Require.inRange("the timeout in milliseconds", millis, 1, Long.MAX_VALUE);
      return this;
    }

    /**
     * {@return the agent, for an {@link org.agrona.concurrent.AgentRunner} to run}
     *
     * @throws IllegalStateException if the builder was given no sketch
     */
    public IngestAgent build() {
      if (firstSeen == null && targets.isEmpty()) {
        throw new IllegalStateException("the agent has no sketch, so it would discard messages");
      }
      return new IngestAgent(this);
    }
  }
}
