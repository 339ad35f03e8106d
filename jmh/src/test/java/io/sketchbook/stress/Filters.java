package io.sketchbook.stress;

import static io.sketchbook.stress.Turns.PER_SKETCH;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomFilter;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import java.time.Duration;

/** The filters under stress. In each, a key has words in several cache lines. */
final class Filters {
  /** Expects 100 false positives or more, so the last word decides who wins. */
  static final FreshKeys<BloomFilter> LAST_WORD =
      new FreshKeys<>("last-word", BloomSpec.of(PER_SKETCH, 1e-3));

  /** Has claim slots, and too low a rate for a false positive ever to show. */
  static final FreshKeys<BloomFilter> CLAIMS =
      new FreshKeys<>("claims", BloomSpec.of(PER_SKETCH, 1e-12));

  /** Starts small, so that races cross several steps of growth. */
  static final FreshKeys<ScalableBloomFilter> SCALABLE =
      new FreshKeys<>("scalable", ScalableBloomSpec.of(1000, 1e-12));

  /** Rotates every two seconds, yet holds a key for far longer than a race takes. */
  static final FreshKeys<ExpiringBloomFilter> EXPIRING =
      new FreshKeys<>("expiring", ExpiringBloomSpec.of(PER_SKETCH, 1e-12, Duration.ofSeconds(4)));

  static final FreshKeys<CountingBloomFilter> COUNTING =
      new FreshKeys<>("counting", CountingBloomSpec.of(PER_SKETCH, 1e-12));

  private Filters() {}
}
