package io.sketchbook.format.internal;

import java.io.Serializable;

/** What the creator of a filter asked for. These fields open the layout of every kind of filter. */
public record FilterTerms(long seed, long capacity, double fpp, boolean allowsOverfill)
    implements Serializable {
  public static final long MAX_CAPACITY = 1L << 44;

  public FilterTerms {
    Require.inRange("capacity", capacity, 1, MAX_CAPACITY);
    Require.fraction("fpp", fpp);
  }

  static FilterTerms read(Fields fields) {
    return new FilterTerms(
        fields.nextLong(), fields.nextLong(), fields.nextDouble(), fields.nextBoolean());
  }

  void write(Fields fields) {
    fields.putLong(seed).putLong(capacity).putDouble(fpp).putBoolean(allowsOverfill);
  }

  public FilterTerms withSeed(long seed) {
    return new FilterTerms(seed, capacity, fpp, allowsOverfill);
  }

  public FilterTerms allowingOverfill() {
    return new FilterTerms(seed, capacity, fpp, true);
  }

  MergeRule addTo(MergeRule rule) {
    return rule.same("capacity", capacity).same("fpp", fpp).same("seed", seed);
  }

  /** Returns the terms of a filter of fixed size under other limits. */
  FilterTerms with(Limits limits) {
    if (limits.maxBytes() != Limits.NO_MAX_BYTES) {
      throw new IllegalArgumentException("only a filter that grows has a maximum size");
    }
    return new FilterTerms(seed, capacity, fpp, limits.allowsOverfill());
  }
}
