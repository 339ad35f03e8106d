package io.sketchbook;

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
 * agent that is started after a crash does that batch again, and may count it twice.
 *
 * <p>If a sketch or the handler throws, the next duty cycle goes on at that very step. A message
 * that can never succeed is reported by an exception and passed over: by all sketches if it has no
 * key, or by a top-K if its key is too long.
 */
public final class IngestAgent implements Agent {
  /** Finds the key in a message. It may be asked again, and must then give the same answer. */
  @FunctionalInterface
  public interface KeyLocator {
    /** Wraps {@code key} around the bytes that are the message's key. */
    void locate(int type, DirectBuffer message, DirectBuffer key);
  }

  /** When a first-seen message is handed on. */
  public enum Delivery {
    /** Query, hand on, then add. A crash, or a second worker, may hand a message on twice. */
    AT_LEAST_ONCE,
    /** Add, then hand on. A crash between the two loses the rest of the batch. */
    AT_MOST_ONCE
  }

  private record FirstSeen(MembershipFilter filter, Delivery delivery, MessageHandler handler) {}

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
    options.sketches.forEach(sketch -> plan(sketch, keys, options.form));
  }

  /** Starts to build an agent that consumes this ring. */
  public static Builder from(RingBuffer ring) {
    return new Builder(ring);
  }

  /**
   * Does one batch, and returns the number of its messages. A step that has failed twice in a row
   * is tried ten times a second, and in between this returns 0.
   */
  @Override
  public int doWork() {
    return stuck && System.nanoTime() - retryAt < 0 ? 0 : attempt();
  }

  /**
   * Drains what the ring holds now, and waits for messages that are being written. It gives up at a
   * step that fails twice in a row. At the end it throws the first exception, if there was any,
   * with the others suppressed.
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

  private void plan(Sketch sketch, KeyBatch keys, KeyForm form) {
    if (sketch instanceof TopK topK) {
      batch.planEach(topK, (hash, key) -> topK.count(hash, 1, form.flag, key, 0, key.capacity()));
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

  /** What an agent does with each message. */
  public static final class Builder {
    private final RingBuffer ring;
    private final List<Sketch> sketches = new ArrayList<>();
    private @Nullable FirstSeen firstSeen;
    private KeyLocator locator = (type, message, key) -> key.wrap(message);
    private KeyForm form = KeyForm.BYTES;
    private int batchSize = 1024;
    private long unblockAfterMillis = 30_000;

    private Builder(RingBuffer ring) {
      this.ring = ring;
    }

    /** Adds every key to a filter or a distinct counter. */
    public Builder into(KeySetSketch sketch) {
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
      batchSize = (int) Require.inRange("batchSize", messages, 1, MAX_BATCH_SIZE);
      return this;
    }

    /**
     * Sets how long a half-written message may hold up the ring before its producer is taken for
     * dead; 30 seconds by default. It must be longer than any pause of a living producer, which
     * would otherwise write into space that others have been given.
     */
    public Builder unblockAfter(Duration timeout) {
      long millis = MILLISECONDS.convert(timeout);
      unblockAfterMillis =
          Require.inRange("the timeout in milliseconds", millis, 1, Long.MAX_VALUE);
      return this;
    }

    /** Returns the agent, for an {@link org.agrona.concurrent.AgentRunner} to run. */
    public IngestAgent build() {
      if (firstSeen == null && sketches.isEmpty()) {
        throw new IllegalStateException("the agent has no sketch, so it would discard messages");
      }
      return new IngestAgent(this);
    }
  }
}
