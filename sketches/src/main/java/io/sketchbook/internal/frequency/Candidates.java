package io.sketchbook.internal.frequency;

import static io.sketchbook.format.internal.TopKLayout.KEY_BYTES_PER_WORD;
import static io.sketchbook.format.internal.TopKLayout.SLOTS_PER_BUCKET;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.offheap.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys that may be the most frequent. A key belongs to one bucket, a cache line of slots, and
 * takes the place of the weakest there once its estimate is higher. A slot is
 *
 * <pre>
 * bit 0  the bytes are written    1..16  stamp    17..48  tag    49..62  level
 * </pre>
 *
 * The level is the key's estimate to within 0.4%. Adders raise it, so an eviction that was decided
 * on an older estimate fails its CAS; and a hot key writes here ever more rarely.
 *
 * <p>Other keys raise an estimate too, so a level falls behind while its key is not added, and any
 * light newcomer would pass it in the end. Whoever would evict a key therefore first brings its
 * level up to date. Levels only rise, some 256 times as an estimate doubles, so that is rare.
 *
 * <p>A key's bytes do not fit one CAS. Each tenancy of a slot has a new stamp, and every word of
 * the slot's buffer holds that stamp above six bytes. A writer reads the word, checks that the
 * tenancy goes on, and swaps. If it was paused meanwhile, its successor has changed the stamp and
 * the swap fails. Nobody owns a buffer, so a kill leaks none: the next adder of the key finishes
 * the writing.
 */
final class Candidates {
  static final int PAYLOAD_BITS = KEY_BYTES_PER_WORD * Byte.SIZE;
  static final long PAYLOAD = (1L << PAYLOAD_BITS) - 1;

  private static final long WRITTEN = 1;
  private static final int STAMP_SHIFT = 1;
  private static final long STAMP = 0xFFFFL << STAMP_SHIFT;
  private static final int TAG_SHIFT = 17;
  private static final long TAG = 0xFFFFFFFFL << TAG_SHIFT;
  private static final int LEVEL_SHIFT = 49;
  private static final long LEVEL = 0x3FFFL << LEVEL_SHIFT;

  final TopKLayout layout;
  private final LongUnaryOperator estimates;
  private final Words words;
  private final long start;
  private final long buffersStart;
  private final int buckets;
  private final long salt;

  /** Takes the function that gives the estimate by which a key ranks here, from its hash. */
  Candidates(Words words, long start, TopKLayout layout, LongUnaryOperator estimates) {
    this.words = words;
    this.layout = layout;
    this.estimates = estimates;
    this.start = start;
    buffersStart = start + layout.slots() * Long.BYTES;
    buckets = layout.buckets();
    salt = Remix.salt(layout.seed(), Remix.CANDIDATES, 0);
  }

  /** Makes a key a candidate, or keeps it one, unless its bucket is full of stronger ones. */
  void offer(long hash, long estimate, Object key, long offset, int length) {
    long bucket = bucket(hash);
    long tag = tag(hash);
    long level = level(estimate);
    while (true) {
      long found = find(bucket, tag);
      if (found >= level) {
        return;
      }
      long slot = bucket + (found & (SLOTS_PER_BUCKET - 1)) * Long.BYTES;
      long entry = words.getVolatile(slot);
      if (!isTenant(entry, tag)) {
        // Levels only rise, so a slot that has kept its level is still the weakest.
        if ((entry & LEVEL) == (found & LEVEL)) {
          challenge(slot, entry, level | tag);
        }
      } else if (write(slot, entry, key, offset, length)) {
        long raised = (entry & (TAG | STAMP)) | Math.max(level, entry & LEVEL) | WRITTEN;
        if (words.compareAndSet(slot, entry, raised)) {
          return;
        }
      }
    }
  }

  /** Returns the candidates by hash, since a key that moves meanwhile can be seen twice. */
  Map<Long, byte[]> all() {
    Map<Long, byte[]> all = new HashMap<>();
    LongHashSet known = new LongHashSet();
    for (long bucket = 0; bucket < buckets; bucket++) {
      collect(bucket, all, known);
    }
    return all;
  }

  /**
   * Adds the candidates of one bucket to those of other tables of this layout.
   *
   * @param known the buckets and tags of the keys collected so far, which need not be read again
   */
  void collect(long bucket, Map<Long, byte[]> all, LongHashSet known) {
    for (long i = bucket * SLOTS_PER_BUCKET; i < (bucket + 1) * SLOTS_PER_BUCKET; i++) {
      long slot = start + i * Long.BYTES;
      long entry = words.getVolatile(slot);
      long id = (entry & TAG) >>> TAG_SHIFT | bucket << Integer.SIZE;
      byte[] key = (entry & LEVEL) == 0 || known.contains(id) ? null : read(slot, entry);
      if (key != null && isTenant(entry, tag(KeyHash.of(key)))) {
        all.put(KeyHash.of(key), key);
        known.add(id);
      }
    }
  }

  /** Empties a key's bucket, but stops once a guard word is seen to have changed. */
  void empty(long hash, long guardOffset, long guard) {
    for (int i = 0; i < SLOTS_PER_BUCKET; i++) {
      long slot = bucket(hash) + (long) i * Long.BYTES;
      long entry;
      do {
        entry = words.getVolatile(slot);
      } while ((entry & LEVEL) != 0
          && words.getVolatile(guardOffset) == guard
          && !words.compareAndSet(slot, entry, nextStamp(entry)));
    }
  }

  long bucketNumber(long hash) {
    return Remix.below(Remix.of(hash, salt, 0), buckets);
  }

  /**
   * Returns the level that a key must pass to change anything, and below it the index of the slot
   * to change: its own, which counts as level 0 until it is written, or else the weakest.
   */
  private long find(long bucket, long tag) {
    long weakest = Long.MAX_VALUE;
    for (int i = 0; i < SLOTS_PER_BUCKET; i++) {
      long entry = words.getPlain(bucket + (long) i * Long.BYTES);
      if (isTenant(entry, tag)) {
        return (entry & WRITTEN) == 0 ? i : (entry & LEVEL) | i;
      }
      weakest = Math.min(weakest, (entry & LEVEL) | i);
    }
    return weakest;
  }

  /** Raises the weakest slot's level if that has fallen behind, and otherwise evicts its key. */
  private void challenge(long slot, long entry, long newcomer) {
    long present = presentLevel(slot, entry);
    long successor =
        present > (entry & LEVEL) ? (entry & ~LEVEL) | present : newcomer | nextStamp(entry);
    words.compareAndSet(slot, entry, successor);
  }

  /**
   * Returns the level of a slot's key by the counters, or 0 if the key is half written. Bytes that
   * change while they are hashed miss the tag.
   */
  private long presentLevel(long slot, long entry) {
    int length = (entry & WRITTEN) == 0 ? -1 : length(slot, entry);
    if (length < 0) {
      return 0;
    }
    long hash = BufferedKeyHash.of(words, buffer(slot) + Long.BYTES, length);
    return isTenant(entry, tag(hash)) ? level(estimates.applyAsLong(hash)) : 0;
  }

  /** Writes the words that differ, which also mends a copy made in mid-write. False if evicted. */
  private boolean write(long slot, long entry, Object key, long offset, int length) {
    long buffer = buffer(slot);
    for (int from = -KEY_BYTES_PER_WORD; from < length; from += KEY_BYTES_PER_WORD) {
      long word = stamp(entry) | (from < 0 ? length : payload(key, offset, from, length));
      for (long seen = words.getVolatile(buffer); seen != word; seen = words.getVolatile(buffer)) {
        if (((words.getVolatile(slot) ^ entry) & (TAG | STAMP)) != 0) {
          return false;
        }
        words.compareAndSet(buffer, seen, word);
      }
      buffer += Long.BYTES;
    }
    return true;
  }

  private byte @Nullable [] read(long slot, long entry) {
    int length = length(slot, entry);
    if (length < 0) {
      return null;
    }
    long buffer = buffer(slot);
    byte[] key = new byte[length];
    for (int from = 0; from < length; from += KEY_BYTES_PER_WORD) {
      buffer += Long.BYTES;
      long word = words.getVolatile(buffer);
      if ((word & ~PAYLOAD) != stamp(entry)) {
        return null;
      }
      for (int i = from; i < Math.min(length, from + KEY_BYTES_PER_WORD); i++) {
        key[i] = (byte) (word >>> ((i - from) * Byte.SIZE));
      }
    }
    return key;
  }

  /** Returns the length of a slot's key, or -1 if this tenant has not written it. */
  private int length(long slot, long entry) {
    long length = words.getVolatile(buffer(slot)) ^ stamp(entry);
    return length < 0 || length > layout.maxKeyBytes() ? -1 : (int) length;
  }

  private static long payload(Object key, long offset, int from, int length) {
    return KeyBytes.wordOf(key, offset, from, Math.min(length - from, KEY_BYTES_PER_WORD));
  }

  private long bucket(long hash) {
    return start + bucketNumber(hash) * SLOTS_PER_BUCKET * Long.BYTES;
  }

  private long buffer(long slot) {
    return buffersStart + (slot - start) / Long.BYTES * layout.keyBufferBytes();
  }

  /** Never zero, which is the tag of an empty slot. */
  private long tag(long hash) {
    return (Remix.of(hash, salt, 1) >>> Integer.SIZE | 1) << TAG_SHIFT;
  }

  private static boolean isTenant(long entry, long tag) {
    return (entry & TAG) == tag;
  }

  private static long nextStamp(long entry) {
    return (entry + (1 << STAMP_SHIFT)) & STAMP;
  }

  private static long stamp(long entry) {
    return (entry & STAMP) << (PAYLOAD_BITS - STAMP_SHIFT);
  }

  /** Returns the count itself below 512, and from there its exponent and its top nine bits. */
  private static long level(long count) {
    int dropped = Math.max(0, Long.SIZE - 9 - Long.numberOfLeadingZeros(count));
    return (((long) dropped << 8) + (count >>> dropped)) << LEVEL_SHIFT;
  }
}
