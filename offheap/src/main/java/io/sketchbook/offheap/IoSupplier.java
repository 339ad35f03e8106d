package io.sketchbook.offheap;

import java.io.IOException;

/** A computation that may fail with an {@link IOException}. */
@FunctionalInterface
public interface IoSupplier<T> {
  T get() throws IOException;
}
