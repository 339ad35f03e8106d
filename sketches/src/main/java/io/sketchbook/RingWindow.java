package io.sketchbook;

import static org.agrona.concurrent.ringbuffer.RecordDescriptor.ALIGNMENT;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.HEADER_LENGTH;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.encodedMsgOffset;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.lengthOffset;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.typeOffset;

import org.agrona.BitUtil;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.ControlledMessageHandler;
import org.agrona.concurrent.ControlledMessageHandler.Action;
import org.agrona.concurrent.ringbuffer.RingBuffer;

/**
 * The next messages of an Agrona ring buffer, looked at in place before they are consumed. The
 * ring's own read consumes each message as it hands it over, so a crash would lose a batch.
 */
final class RingWindow {
  private final RingBuffer ring;
  private final AtomicBuffer buffer;
  private final int[] records;
  private final long unblockAfterNanos;
  private int toConsume;
  private final ControlledMessageHandler consumer =
      (type, buffer, index, length) -> toConsume-- > 0 ? Action.CONTINUE : Action.ABORT;

  private long blockedAt = -1;
  private long blockedSince;

  RingWindow(RingBuffer ring, int maxMessages, long unblockAfterNanos) {
    this.ring = ring;
    this.unblockAfterNanos = unblockAfterNanos;
    buffer = ring.buffer();
    records = new int[maxMessages];
  }

  /** Finds the messages that are ready, up to the ring's wrap, and returns their number. */
  int peek() {
    int count = 0;
    int record = (int) ring.consumerPosition() & (ring.capacity() - 1);
    while (record < ring.capacity() && count < records.length) {
      int length = buffer.getIntVolatile(lengthOffset(record));
      if (length <= 0) {
        break;
      }
      if (buffer.getInt(typeOffset(record)) != RingBuffer.PADDING_MSG_TYPE_ID) {
        records[count++] = record;
      }
      record += BitUtil.align(length, ALIGNMENT);
    }
    if (count == 0) {
      unblockIfAbandoned();
    }
    return count;
  }

  /** Frees this many messages, and any padding around them. */
  void consume(int messages) {
    toConsume = messages;
    ring.controlledRead(consumer);
  }

  AtomicBuffer buffer() {
    return buffer;
  }

  int type(int message) {
    return buffer.getInt(typeOffset(records[message]));
  }

  int index(int message) {
    return encodedMsgOffset(records[message]);
  }

  int length(int message) {
    return buffer.getInt(lengthOffset(records[message])) - HEADER_LENGTH;
  }

  long consumerPosition() {
    return ring.consumerPosition();
  }

  long producerPosition() {
    return ring.producerPosition();
  }

  /** A producer that died in mid-write leaves a gap, as does a consumer that died in mid-read. */
  private void unblockIfAbandoned() {
    long position = ring.consumerPosition();
    if (position == ring.producerPosition()) {
      blockedAt = -1;
    } else if (position != blockedAt) {
      blockedAt = position;
      blockedSince = System.nanoTime();
    } else if (System.nanoTime() - blockedSince > unblockAfterNanos) {
      ring.unblock();
    }
  }
}
