package io.sketchbook.offheap;

import java.io.IOException;

/** An action that may fail with an {@link IOException}. */
@FunctionalInterface
public interface IoRunnable {
  void run() throws IOException;
}
