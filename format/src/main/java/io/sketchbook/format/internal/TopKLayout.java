package io.sketchbook.format.internal;

import org.agrona.BitUtil;

/**
 * A Count-Min sketch and a table of candidates for the most frequent keys. Each slot has a buffer
 * for the key's bytes: one word for their number, and one for every six of them.
 *
 * <pre>
 * | Count-Min | padding to 64 | buckets of 8 slots of 64 bits | a key buffer for each slot |
 * </pre>
 */
public record TopKLayout(CountMinLayout counts, int k, int maxKeyBytes) implements Layout {
  public static final int SLOTS_PER_BUCKET = 8;
  public static final int KEY_BYTES_PER_WORD = 6;

  public TopKLayout {
    requireK(k);
    Require.inRange("the maximum key length", maxKeyBytes, Long.BYTES, 1 << 20);
    Require.inRange("the conservative flag", counts.conservative() ? 1 : 0, 0, 0);
  }

  public static void requireK(int k) {
    Require.inRange("k", k, 1, 1_000_000);
  }

  static TopKLayout read(Fields fields) {
    return new TopKLayout(CountMinLayout.read(fields), fields.nextInt(), fields.nextInt());
  }

  @Override
  public void write(Fields fields) {
    counts.write(fields);
    fields.putLong(k).putLong(maxKeyBytes);
  }

  @Override
  public Kind kind() {
    return Kind.TOP_K;
  }

  @Override
  public long seed() {
    return counts.seed();
  }

  /** With a bucket for each top key, one bucket in a million gets more than its 8. */
  public int buckets() {
    return Math.max(k, 16);
  }

  public long slots() {
    return (long) buckets() * SLOTS_PER_BUCKET;
  }

  public long slotsOffset() {
    return BitUtil.align(counts.byteSize(), Geometry.LINE_BYTES);
  }

  /** Returns the length of the slots and their key buffers. */
  public long candidatesBytes() {
    return slots() * (Long.BYTES + keyBufferBytes());
  }

  public long keyBufferBytes() {
    return (1L + (maxKeyBytes + KEY_BYTES_PER_WORD - 1) / KEY_BYTES_PER_WORD) * Long.BYTES;
  }

  @Override
  public long byteSize() {
    return slotsOffset() + candidatesBytes();
  }

  @Override
  public MergeRule mergeRule() {
    return counts.addTo(
        MergeRule.of(this, MergeRule.Effect.SUM).same("k", k).same("maxKeyLength", maxKeyBytes));
  }
}
