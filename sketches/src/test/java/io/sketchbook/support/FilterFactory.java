package io.sketchbook.support;

import io.sketchbook.FilterSpec;

/** Makes the specs of one kind of filter, for the contract suites. */
public interface FilterFactory {
  FilterSpec<?> of(long capacity, double fpp);
}
