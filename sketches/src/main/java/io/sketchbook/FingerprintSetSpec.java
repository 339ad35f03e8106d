package io.sketchbook;

import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.Limits;
import io.sketchbook.internal.fingerprint.FingerprintKernel;
import io.sketchbook.internal.fingerprint.Sizing;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The parameters of a {@link FingerprintSet}. All are optional. */
public final class FingerprintSetSpec extends FilterSpec<FingerprintSet> {
  private static final long serialVersionUID = 1L;

  private final FingerprintLayout layout;

  private FingerprintSetSpec(FingerprintLayout layout) {
    this.layout = layout;
  }

  /** {@return the spec of a set that holds each key until it is removed, and starts at 516 KiB} */
  public static FingerprintSetSpec of() {
    return sized(
        new FilterTerms(0, Sizing.DEFAULT_HINT, FingerprintLayout.FPP, false),
        0,
        true,
        Limits.NO_MAX_BYTES);
  }

  /**
   * Returns the spec of a set that holds a key for this long after its last add, and forgets it
   * within 5% more.
   *
   * @param timeToLive from 10 milliseconds to 10 years
   * @return the spec
   * @throws IllegalArgumentException if the time is out of range
   */
  public static FingerprintSetSpec of(Duration timeToLive) {
    long millis =
        FingerprintLayout.requireTimeToLive(ExpiringBloomSpec.roundedUpToMillis(timeToLive));
    return sized(of().layout.terms(), millis, true, Limits.NO_MAX_BYTES);
  }

  /**
   * Returns a spec whose time to live counts from a key's first add, as Redis's {@code SET NX EX}
   * does. An add that returns false then renews nothing.
   *
   * @return the spec
   * @throws IllegalStateException if this spec has no time to live
   */
  public FingerprintSetSpec withoutRenewal() {
    if (!layout.expires()) {
      throw new IllegalStateException("only a set with a time to live renews its keys");
    }
    return sized(layout.terms(), layout.timeToLiveMillis(), false, layout.maxBytes());
  }

  /**
   * Returns a spec for a set that starts with room for this many keys, and never shrinks below
   * that. It spares the set the rebuilds on the way there, and is no limit.
   *
   * @param keys the expected number of live keys, which {@link #capacity} then gives
   * @return the spec
   * @throws IllegalArgumentException if the number is below 1 or above 2<sup>44</sup>
   */
  public FingerprintSetSpec withSizeHint(long keys) {
    return sized(
        new FilterTerms(seed(), keys, fpp(), false),
        layout.timeToLiveMillis(),
        renews(),
        layout.maxBytes());
  }

  /**
   * Returns a spec for a set whose file never exceeds this length. During a rebuild there are two
   * files. At the maximum, new keys get a {@link SketchFullException}.
   *
   * @param bytes at least 528,384
   * @return the spec
   * @throws IllegalArgumentException if the length is below that
   */
  public FingerprintSetSpec withMaxSize(long bytes) {
    return sized(layout.terms(), layout.timeToLiveMillis(), renews(), bytes);
  }

  /**
   * Returns a spec whose false positives are other keys. Only sets of one seed can be merged.
   *
   * @param seed any number
   * @return the spec
   */
  public FingerprintSetSpec withSeed(long seed) {
    return sized(
        layout.terms().withSeed(seed), layout.timeToLiveMillis(), renews(), layout.maxBytes());
  }

  /** {@return the least time for which a key is held, or nothing if keys never expire} */
  public Optional<Duration> timeToLive() {
    return layout.expires()
        ? Optional.of(Duration.ofMillis(layout.timeToLiveMillis()))
        : Optional.empty();
  }

  /** {@return whether every add of a key restarts its time to live, and not only the first} */
  public boolean renews() {
    return layout.renews();
  }

  /** {@return the length that the file never exceeds, if one was set} */
  public OptionalLong maxSize() {
    return layout.maxBytes() == Limits.NO_MAX_BYTES
        ? OptionalLong.empty()
        : OptionalLong.of(layout.maxBytes());
  }

  /** {@return the rate of false positives with as many keys as the size hint says} */
  @Override
  public double predictedFpp() {
    return FingerprintKernel.fpp(capacity());
  }

  /** Returns the spec of a set as it was made, whichever table it has come to. */
  static FingerprintSetSpec ofTable(FingerprintLayout table) {
    return new FingerprintSetSpec(table.withTable(Sizing.leastSlots(table), 0));
  }

  @Override
  FingerprintLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    if (capacity() != Sizing.DEFAULT_HINT) {
      parameters.put("sizeHint", capacity());
    }
    timeToLive().ifPresent(window -> parameters.put("window", window));
    if (!renews()) {
      parameters.put("renews", false);
    }
    maxSize().ifPresent(bytes -> parameters.put("maxSize", bytes));
  }

  /** The size follows the keys, so only the rule for forgetting matters. */
  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof FingerprintSetSpec asked
        && timeToLive().equals(asked.timeToLive())
        && renews() == asked.renews();
  }

  private static FingerprintSetSpec sized(
      FilterTerms terms, long timeToLiveMillis, boolean renews, long maxBytes) {
    return ofTable(
        new FingerprintLayout(
            terms, timeToLiveMillis, renews, maxBytes, FingerprintLayout.MIN_SLOTS, 0));
  }
}
