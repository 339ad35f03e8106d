package io.sketchbook.offheap;

import java.io.IOException;

/** An action on one value that may fail with an {@link IOException}. */
@FunctionalInterface
public interface IoConsumer<T> {
  void accept(T value) throws IOException;
}
