package io.sketchbook.offheap;

/** Keeps a {@link MappedFile} mapped for the length of one call. */
public interface Pin extends AutoCloseable {
  /** Ends the pin. Only the thread that took it calls this, and only once. */
  @Override
  void close();
}
