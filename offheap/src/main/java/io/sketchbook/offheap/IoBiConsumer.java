package io.sketchbook.offheap;

import java.io.IOException;

/** An action on two values that may fail with an {@link IOException}. */
@FunctionalInterface
public interface IoBiConsumer<T, U> {
  void accept(T first, U second) throws IOException;
}
