package io.sketchbook.internal.ingest;

import static org.agrona.concurrent.ringbuffer.RecordDescriptor.ALIGNMENT;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.HEADER_LENGTH;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.encodedMsgOffset;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.lengthOffset;
import static org.agrona.concurrent.ringbuffer.RecordDescriptor.typeOffset;
import static org.agrona.concurrent.ringbuffer.RingBufferDescriptor.HEAD_POSITION_OFFSET;

import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.agrona.BitUtil;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;

/**
 * The next messages of an Agrona ring buffer, looked at in place before they are freed.
 *
 * <p>The ring's own read does not survive a kill. It frees each message as it hands it over, and it
 * zeroes records before it moves the head, so a consumer that dies between the two leaves wreckage
 * of unknown length. This class first notes where the head is going, in the unused word after it,
 * and whoever finds that note ahead of the head finishes the job.
 */
public final class MessageCursor {
  static final int NEXT_HEAD_OFFSET = HEAD_POSITION_OFFSET + Long.BYTES;

  /** So that a pause of the whole machine or container cannot use up a producer's time. */
  private static final int MIN_LOOKS_AT_A_GAP = 4;

  private final RingBuffer ring;
  private final AtomicBuffer buffer;
  private final int capacity;
  private final int[] records;
  private final long patienceNanos;

  // The unfinished record at the head, and the tail at the time when it was first seen.
  private long gap = -1;
  private long tailBehindGap;
  private long lastLook;
  private long waitedNanos;

  public MessageCursor(RingBuffer ring, int maxMessages, long patienceNanos) {
    this.ring = ring;
    this.patienceNanos = patienceNanos;
    buffer = ring.buffer();
    capacity = ring.capacity();
    records = new int[maxMessages];
  }

  /**
   * Finds the messages that are ready, up to the ring's wrap, and returns their number.
   *
   * @throws IllegalStateException to report that it has dropped a dead producer's record
   */
  int peek() {
    int count = 0;
    int record = indexOf(firstRecord());
    while (record < capacity && count < records.length && isFinished(record)) {
      if (!isPadding(record)) {
        records[count++] = record;
      }
      record += sizeOf(record);
    }
    if (count == 0) {
      watchGap();
    }
    return count;
  }

  /** Frees the first messages of the last peek, at least one. */
  void free(int messages) {
    int last = records[messages - 1];
    long head = head();
    moveHead(head + last + sizeOf(last) - indexOf(head));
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

  public long head() {
    return ring.consumerPosition();
  }

  public long tail() {
    return ring.producerPosition();
  }

  /** Frees what a dead consumer had done with, and any padding, and returns the head. */
  private long firstRecord() {
    long nextHead = buffer.getLongVolatile(capacity + NEXT_HEAD_OFFSET);
    if (nextHead > head()) {
      moveHead(nextHead);
    }
    long head = head();
    while (isFinished(indexOf(head)) && isPadding(indexOf(head))) {
      head += sizeOf(indexOf(head));
      moveHead(head);
    }
    return head;
  }

  private void moveHead(long position) {
    long head = head();
    buffer.putLongRelease(capacity + NEXT_HEAD_OFFSET, position);
    VarHandle.storeStoreFence();
    buffer.setMemory(indexOf(head), (int) (position - head), (byte) 0);
    buffer.putLongRelease(capacity + HEAD_POSITION_OFFSET, position);
  }

  private void watchGap() {
    long head = head();
    long tail = tail();
    if (head == tail) {
      return;
    }
    long now = System.nanoTime();
    if (head != gap) {
      gap = head;
      tailBehindGap = tail;
      waitedNanos = 0;
    } else {
      waitedNanos += Math.min(now - lastLook, patienceNanos / MIN_LOOKS_AT_A_GAP);
    }
    lastLook = now;
    if (waitedNanos >= patienceNanos && !isFinished(indexOf(head))) {
      moveHead(endOfGap());
      throw new IllegalStateException(
          "dropped the message at position "
              + head
              + " of the ring, which its producer left unfinished for "
              + Duration.ofNanos(patienceNanos).toMillis()
              + " ms; if that producer is still alive, raise unblockAfter and make a new ring");
    }
  }

  /** The ring's own unblock gives up at the wrap, and in a one-to-one ring does nothing. */
  private long endOfGap() {
    int size = sizeOf(indexOf(gap));
    if (size > 0) {
      return gap + size;
    }
    // A producer writes the length first, so one that did not get that far left only zeros.
    long end = gap + ALIGNMENT;
    while (end < tailBehindGap && indexOf(end) > 0 && sizeOf(indexOf(end)) == 0) {
      end += ALIGNMENT;
    }
    return end;
  }

  private int indexOf(long position) {
    return (int) position & (capacity - 1);
  }

  private boolean isFinished(int record) {
    return buffer.getIntVolatile(lengthOffset(record)) > 0;
  }

  private boolean isPadding(int record) {
    return buffer.getInt(typeOffset(record)) == RingBuffer.PADDING_MSG_TYPE_ID;
  }

  /** A record's length is negative while it is being written. */
  private int sizeOf(int record) {
    return BitUtil.align(Math.abs(buffer.getIntVolatile(lengthOffset(record))), ALIGNMENT);
  }
}
