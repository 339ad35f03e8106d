package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.KeyedHyperLogLogLayout.MAX_GROUP_BYTES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The record of a group: a head word, the name padded with zeros, and a few words of tokens. If the
 * name leaves half of its last word free, that is a <em>spare</em> place for one more token.
 *
 * <pre>
 * head:  bits 0..12  bytes of the name    13..18  words of tokens    19..63  the first block, or 0
 * </pre>
 *
 * A name is passed as {@link KeyBytes} describes, in an array or as a {@code long}.
 */
final class GroupRecords {
  /** Most groups never get more than the two tokens of one word. */
  static final int USUAL_TOKEN_WORDS = 1;

  static final int MAX_TOKEN_WORDS = 32;

  private static final int LENGTH_BITS = 13;
  private static final int BLOCK_SHIFT = 19;

  private GroupRecords() {}

  /** Returns a link to a new record, which nobody else knows yet. */
  static long create(Heap heap, Object name, long start, int length, int tokenWords) {
    long record = heap.allocate(1 + wordsFor(length) + tokenWords, 1);
    heap.set(record, (long) tokenWords << LENGTH_BITS | length);
    for (int i = 0; i < length; i += Long.BYTES) {
      heap.set(record + 1 + i / Long.BYTES, KeyBytes.wordOf(name, start, i, length - i));
    }
    return record;
  }

  static boolean hasName(Heap heap, long record, Object name, long start, int length) {
    Words words = heap.wordsOf(record);
    long offset = Heap.offsetOf(record);
    long head = words.getPlain(offset);
    if (nameLength(head) != length || head == 0) {
      return false;
    }
    long difference = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      long word = words.getPlain(offset + Long.BYTES + i);
      difference |= (word ^ KeyBytes.wordOf(name, start, i, length - i)) & maskOf(length - i);
    }
    return difference == 0;
  }

  static byte[] name(Heap heap, long record) {
    int length = nameLength(heap.get(record));
    if (length > MAX_GROUP_BYTES) {
      throw heap.damaged("one of its groups has a name of " + length + " bytes");
    }
    ByteBuffer padded = ByteBuffer.allocate(wordsFor(length) * Long.BYTES).order(LITTLE_ENDIAN);
    for (long link = record + 1; padded.hasRemaining(); link++) {
      padded.putLong(heap.get(link));
    }
    return Arrays.copyOf(padded.array(), length);
  }

  /** Says whether a word of the head or name is zero, as if it had never reached the disk. */
  static boolean mayBeUnwritten(Heap heap, long record) {
    boolean hasZero = false;
    for (long link = record; link < tokensOf(record, heap.get(record)); link++) {
      hasZero |= heap.get(link) == 0;
    }
    return hasZero;
  }

  /** Returns the spare places, 0 or 1, in the record of a name of this length. */
  static int sparesFor(int length) {
    return (-length & 7) / Integer.BYTES;
  }

  /** Returns the stored token in a record's spare place, or 0. */
  static long spareToken(Heap heap, long record, long head) {
    return hasSpare(head) ? heap.get(tokensOf(record, head) - 1) >>> Integer.SIZE : 0;
  }

  /** Says whether a record's spare place has a stored token, if need be by putting it there. */
  static boolean putSpare(Heap heap, long record, long head, long stored) {
    if (!hasSpare(head)) {
      return false;
    }
    long link = tokensOf(record, head) - 1;
    long word = heap.get(link);
    if (word >>> Integer.SIZE == 0) {
      heap.compareAndSet(link, word, word | stored << Integer.SIZE);
    }
    return heap.getVolatile(link) >>> Integer.SIZE == stored;
  }

  static long tokensOf(long record, long head) {
    return record + 1 + wordsFor(nameLength(head));
  }

  static int tokenWords(long head) {
    return (int) (head & ((1 << BLOCK_SHIFT) - 1)) >>> LENGTH_BITS;
  }

  static long firstBlock(long head) {
    return head >>> BLOCK_SHIFT;
  }

  static long withFirstBlock(long head, long block) {
    return (head & ((1 << BLOCK_SHIFT) - 1)) | block << BLOCK_SHIFT;
  }

  private static boolean hasSpare(long head) {
    return sparesFor(nameLength(head)) > 0;
  }

  private static int nameLength(long head) {
    return (int) head & ((1 << LENGTH_BITS) - 1);
  }

  private static int wordsFor(int bytes) {
    return (bytes + Long.BYTES - 1) / Long.BYTES;
  }

  /** Returns the bits of the next word that belong to a name with this many bytes left. */
  private static long maskOf(int left) {
    return -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - left));
  }
}
