package io.sketchbook;

/** Makes the specs of one kind of filter, for the contract suites. */
interface FilterFactory {
  FilterSpec<?> of(long capacity, double fpp);
}
