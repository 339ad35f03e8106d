package io.sketchbook.format.internal;

/** What the layouts of all filters share. */
public interface FilterLayout extends Layout {
  FilterTerms terms();

  @Override
  default long seed() {
    return terms().seed();
  }

  default Limits limits() {
    return new Limits(terms().allowsOverfill(), Limits.NO_MAX_BYTES);
  }

  /** Throws {@link IllegalArgumentException}, with the reason, for limits that this kind lacks. */
  FilterLayout with(Limits limits);

  @Override
  default FilterLayout withLimitsWord(long word) {
    return word == 0 ? this : with(Limits.decode(word));
  }
}
