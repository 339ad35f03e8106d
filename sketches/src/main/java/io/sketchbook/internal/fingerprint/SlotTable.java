package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.FINGERPRINT_BITS;
import static io.sketchbook.format.internal.FingerprintLayout.REGIONS;
import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_OFFSET;
import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_PER_SEGMENT;

import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of fingerprints, with linear probing inside segments of one page. A slot is
 *
 * <pre>
 * bit 0  frozen     1..10  stamp     11..63  the low 53 bits of the fingerprint
 * </pre>
 *
 * The stamp is the tick of the key's last add, counted from the table's first tick as 1, or 0 if
 * the key is dead. A slot that has a key never gets another, and a frozen slot never changes. A
 * key's home rises with its fingerprint, so a copy reads and writes in sequence.
 */
final class SlotTable {
  static final long FROZEN = 1;

  /** The tick of a key that was removed, or never added. */
  static final long DEAD = -1L << 60;

  /** What {@link #find} returns if a segment has neither the key nor an empty slot. */
  static final long NO_SLOT = -1;

  static final int MAX_STAMP = (1 << 10) - 1;
  static final int SEGMENT_BYTES = SLOTS_PER_SEGMENT * Long.BYTES;

  private static final int KEY_SHIFT = 11;
  private static final long KEY = -1L << KEY_SHIFT;
  private static final long STORED = KEY >>> KEY_SHIFT;
  private static final int STORED_BITS = Long.SIZE - KEY_SHIFT;

  final long id;
  final FingerprintLayout layout;
  final Words words;
  final long slots;
  final long firstTick;

  /** The successor, once this process has mapped it. */
  volatile @Nullable SlotTable next;

  SlotTable(long id, FingerprintLayout layout, Words words) {
    this.id = id;
    this.layout = layout;
    this.words = words;
    slots = layout.slots();
    firstTick = layout.firstTick();
  }

  /** Returns a key's fingerprint, whose stored bits are never the zeros of an empty slot. */
  static long fingerprint(long hash, long salt) {
    long fingerprint = Remix.of(hash, salt, 0) >>> -FINGERPRINT_BITS;
    return fingerprint | (((fingerprint & STORED) - 1) >>> 63);
  }

  static boolean isEmpty(long slot) {
    return (slot & KEY) == 0;
  }

  static boolean isFrozen(long slot) {
    return (slot & FROZEN) != 0;
  }

  static boolean holds(long slot, long fingerprint) {
    return (slot & KEY) == fingerprint << KEY_SHIFT;
  }

  static long homeIn(long slots, long fingerprint) {
    return Remix.below(fingerprint << -FINGERPRINT_BITS, slots);
  }

  static long offsetOf(long index) {
    return SLOTS_OFFSET + index * Long.BYTES;
  }

  /** Returns the slot for a key and a tick. A tick before the first has expired, and is dead. */
  static long slotOf(long fingerprint, long tick, long firstTick) {
    return withKey(Math.max(0, tick - firstTick + 1) << 1, fingerprint);
  }

  static long withKey(long slot, long fingerprint) {
    return slot | fingerprint << KEY_SHIFT;
  }

  long segments() {
    return slots / SLOTS_PER_SEGMENT;
  }

  boolean hasSuccessor() {
    return successorId() != 0;
  }

  long successorId() {
    return words.getVolatile(Header.SUCCESSOR_OFFSET);
  }

  long home(long fingerprint) {
    return offsetOf(homeIn(slots, fingerprint));
  }

  /** Returns the offset of the key's slot, or else of the first that was empty from its home on. */
  long find(long fingerprint) {
    long home = home(fingerprint);
    long offset = home;
    do {
      long slot = words.getPlain(offset);
      if (holds(slot, fingerprint) || isEmpty(slot)) {
        return offset;
      }
      offset = after(offset);
    } while (offset != home);
    return NO_SLOT;
  }

  /**
   * Finds many keys: puts what {@link #find} would return into a lane's {@code first}, and the slot
   * there into its {@code firstSeen}. Each round reads one more slot of the keys that are still
   * looking, so their cache misses overlap, and no branch depends on a slot.
   */
  void findAll(long[] fingerprints, int size, Chunk.Lane lane) {
    long[] offsets = lane.first;
    long[] seen = lane.firstSeen;
    long[] looking = lane.firstMask;
    for (int i = 0; i < size; i++) {
      offsets[i] = home(fingerprints[i]);
    }
    for (int i = 0; i < size; i++) {
      seen[i] = words.getPlain(offsets[i]);
    }
    int count = 0;
    for (int i = 0; i < size; i++) {
      looking[count] = i;
      count += goesOn(seen[i], fingerprints[i]);
    }
    for (int round = 1; count > 0 && round < SLOTS_PER_SEGMENT; round++) {
      count = probeOn(fingerprints, count, lane);
    }
    for (int i = 0; i < count; i++) {
      offsets[(int) looking[i]] = NO_SLOT;
      seen[(int) looking[i]] = FROZEN;
    }
  }

  private int probeOn(long[] fingerprints, int count, Chunk.Lane lane) {
    long[] offsets = lane.first;
    long[] seen = lane.firstSeen;
    long[] looking = lane.firstMask;
    for (int i = 0; i < count; i++) {
      int key = (int) looking[i];
      offsets[key] = after(offsets[key]);
      seen[key] = words.getPlain(offsets[key]);
    }
    int left = 0;
    for (int i = 0; i < count; i++) {
      int key = (int) looking[i];
      looking[left] = key;
      left += goesOn(seen[key], fingerprints[key]);
    }
    return left;
  }

  /** Returns 1 for a slot that has another key, and else 0. */
  private static int goesOn(long slot, long fingerprint) {
    long stored = slot >>> KEY_SHIFT;
    return (int) ((-stored & -(stored ^ (fingerprint & STORED))) >>> 63);
  }

  /** Returns 1 for a slot that has this key with at least this stamp, and else 0. */
  static int holdsSince(long slot, long fingerprint, long stamp) {
    long otherBits = (slot >>> KEY_SHIFT) ^ (fingerprint & STORED);
    return (int) ((otherBits - 1) >>> 63) & hasStampSince(slot, stamp);
  }

  static int hasStampSince(long slot, long stamp) {
    return (int) ((stamp - 1 - ((slot >>> 1) & MAX_STAMP)) >>> 63);
  }

  /** Returns the least stamp of a key that was added at this tick or later. */
  long stampOf(long tick) {
    return Math.max(1, tick - firstTick + 1);
  }

  private static long after(long offset) {
    return (offset & -SEGMENT_BYTES) | ((offset + Long.BYTES) & (SEGMENT_BYTES - 1));
  }

  long tickOf(long slot) {
    long stamp = (slot >>> 1) & MAX_STAMP;
    return stamp == 0 ? DEAD : firstTick + stamp - 1;
  }

  boolean canHold(long tick) {
    return tick - firstTick < MAX_STAMP;
  }

  /** Returns the bits of a fingerprint that the slots of a segment leave out. */
  long regionBits(long segment) {
    return (segment / (segments() / REGIONS)) << STORED_BITS;
  }

  static long fingerprintOf(long slot, long regionBits) {
    return regionBits | slot >>> KEY_SHIFT;
  }

  /** Freezes a segment, collects its slots that have at least this stamp, and counts them. */
  int freeze(long segment, long stamp, long[] collected) {
    long start = offsetOf(segment * SLOTS_PER_SEGMENT);
    int count = 0;
    for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
      collected[count] = freeze(start + (long) i * Long.BYTES);
      count += hasStampSince(collected[count], stamp);
    }
    return count;
  }

  /** Returns the slot as it is frozen, by this call or an earlier one. */
  private long freeze(long offset) {
    long slot = words.getPlain(offset);
    while (!isFrozen(slot) && !words.compareAndSet(offset, slot, slot | FROZEN)) {
      slot = words.getVolatile(offset);
    }
    return slot;
  }
}
