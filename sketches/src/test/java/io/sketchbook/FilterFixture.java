package io.sketchbook;

/** A store, and one kind of filter to put into it. */
abstract class FilterFixture extends StoreFixture {
  static final String NAME = "filter";

  final FilterFactory specs;

  FilterFixture(FilterFactory specs) {
    this.specs = specs;
  }

  /** Returns how much of an amount of work to do. Kinds that share a tested kernel do less. */
  int scaled(int amount) {
    return amount;
  }

  final MembershipFilter filter(long capacity, double fpp) {
    return store.openOrCreate(NAME, specs.of(capacity, fpp));
  }
}
