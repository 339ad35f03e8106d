package io.sketchbook.support;

import io.sketchbook.MembershipFilter;

/** A store, and one kind of filter to put into it. */
public abstract class FilterFixture extends StoreFixture {
  public static final String NAME = "filter";

  public final FilterFactory specs;

  public FilterFixture(FilterFactory specs) {
    this.specs = specs;
  }

  /** Returns how much of an amount of work to do. Kinds that share a tested kernel do less. */
  public int scaled(int amount) {
    return amount;
  }

  public final MembershipFilter filter(long capacity, double fpp) {
    return store.openOrCreate(NAME, specs.of(capacity, fpp));
  }
}
