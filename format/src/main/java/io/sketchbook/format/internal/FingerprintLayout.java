package io.sketchbook.format.internal;

import java.time.Duration;

/**
 * One table of a fingerprint set. A rebuild makes a new file, whose layout differs in the last two
 * parameters.
 *
 * <pre>
 * | header | clock, copied and builder words, in the first 4,096 bytes | segments of 512 slots of 64 bits |
 * </pre>
 *
 * @param terms whose capacity is the size hint
 * @param timeToLiveMillis 0 if keys never expire
 * @param renews whether every add of a key restarts its time to live, or only the first
 * @param firstTick the earliest time that a slot of this table can hold
 */
public record FingerprintLayout(
    FilterTerms terms,
    long timeToLiveMillis,
    boolean renews,
    long maxBytes,
    long slots,
    long firstTick)
    implements FilterLayout {
  /** The promised rate, which holds up to 10^9 keys. */
  public static final double FPP = 1e-9;

  public static final int FINGERPRINT_BITS = 60;
  public static final int SLOTS_PER_SEGMENT = 512;

  /** The top 7 bits of a fingerprint choose one of these equal parts, and so need no storing. */
  public static final int REGIONS = 128;

  public static final long MIN_SLOTS = (long) REGIONS * SLOTS_PER_SEGMENT;
  public static final long MAX_SLOTS = MAX_BYTES / Long.BYTES;

  /** In a cache line of its own, since it changes while every call reads the header. */
  public static final int BUILDER_OFFSET = TickWords.END_OFFSET;

  /** Set once a later table has every key of this one, though perhaps only in the page cache. */
  public static final int COPIED_OFFSET = TickWords.LATEST_TICK_OFFSET + Long.BYTES;

  /** So that each segment is one page, which reaches the disk whole. */
  public static final int SLOTS_OFFSET = 4096;

  /** A key can outlive its time by four ticks, which are 5% of it. */
  private static final int TICKS_PER_LIFE = 80;

  public FingerprintLayout {
    if (terms.fpp() != FPP || terms.allowsOverfill()) {
      throw new IllegalArgumentException(
          "a fingerprint-set has one rate, and is never overfilled; raise its maximum size instead");
    }
    if (timeToLiveMillis != 0) {
      requireTimeToLive(timeToLiveMillis);
    }
    Require.inRange("the maximum size", maxBytes, bytesOf(MIN_SLOTS), Long.MAX_VALUE);
    Require.inRange("the slots", slots, MIN_SLOTS, MAX_SLOTS);
    Require.inRange("the slots beyond whole regions", slots % MIN_SLOTS, 0, 0);
    Require.inRange("the first tick", firstTick, 0, timeToLiveMillis == 0 ? 0 : TickWords.MAX_TICK);
  }

  public static long requireTimeToLive(long millis) {
    return Require.inRange(
        "the time to live in milliseconds", millis, 10, ExpiringLayout.TEN_YEARS_MILLIS);
  }

  static FingerprintLayout read(Fields fields) {
    return new FingerprintLayout(
        FilterTerms.read(fields),
        fields.nextLong(),
        fields.nextBoolean(),
        fields.nextLong(),
        fields.nextLong(),
        fields.nextLong());
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    fields.putLong(timeToLiveMillis).putBoolean(renews).putLong(maxBytes);
    fields.putLong(slots).putLong(firstTick);
  }

  @Override
  public Kind kind() {
    return Kind.FINGERPRINT_SET;
  }

  @Override
  public long byteSize() {
    return bytesOf(slots);
  }

  @Override
  public boolean hasSuccessors() {
    return true;
  }

  public boolean expires() {
    return timeToLiveMillis != 0;
  }

  public long tickMillis() {
    return Math.max(1, timeToLiveMillis / TICKS_PER_LIFE);
  }

  /**
   * Returns for how many ticks after its own a key is still held. One is for a process that has yet
   * to notice a small step of the clock.
   */
  public long ticksToLive() {
    return (timeToLiveMillis + tickMillis() - 1) / tickMillis() + (expires() ? 1 : 0);
  }

  /** Returns the most slots that the maximum size allows. */
  public long maxSlots() {
    return Math.min(MAX_SLOTS, (maxBytes - SLOTS_OFFSET) / Long.BYTES / MIN_SLOTS * MIN_SLOTS);
  }

  public FingerprintLayout withTable(long slots, long firstTick) {
    return new FingerprintLayout(terms, timeToLiveMillis, renews, maxBytes, slots, firstTick);
  }

  @Override
  public Limits limits() {
    return new Limits(false, maxBytes);
  }

  @Override
  public FingerprintLayout with(Limits limits) {
    FilterTerms limited = limits.allowsOverfill() ? terms.allowingOverfill() : terms;
    return new FingerprintLayout(
        limited, timeToLiveMillis, renews, limits.maxBytes(), slots, firstTick);
  }

  /** A new target starts with a table of this size, at the beginning of its own time. */
  @Override
  public MergeRule mergeRule() {
    return MergeRule.of(withTable(slots, 0), MergeRule.Effect.UNION)
        .same("window", Duration.ofMillis(timeToLiveMillis))
        .same("renews", renews)
        .same("seed", seed());
  }

  private static long bytesOf(long slots) {
    return SLOTS_OFFSET + slots * Long.BYTES;
  }
}
