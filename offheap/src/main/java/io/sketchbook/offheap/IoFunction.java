package io.sketchbook.offheap;

import java.io.IOException;

/** A function that may fail with an {@link IOException}. */
@FunctionalInterface
public interface IoFunction<T, R> {
  R apply(T value) throws IOException;
}
