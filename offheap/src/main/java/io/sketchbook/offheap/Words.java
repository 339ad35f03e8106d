package io.sketchbook.offheap;

import java.nio.file.Path;

/**
 * A mapped range of a file, as little-endian 64-bit words that every process sees.
 *
 * <p>Offsets count bytes from the start of the range and are multiples of 8. No call can crash the
 * JVM: one outside the range throws {@link IndexOutOfBoundsException}, a write to a read-only range
 * throws {@link UnsupportedOperationException}, and one after or during {@link #close} throws
 * {@link IllegalStateException}.
 *
 * <p>This is a class so that the JIT, which sees one subclass loaded, inlines without a type check.
 */
public abstract class Words implements AutoCloseable {
  private final Path path;
  private final long byteSize;

  Words(Path path, long byteSize) {
    this.path = path;
    this.byteSize = byteSize;
  }

  public final long byteSize() {
    return byteSize;
  }

  /** Reads a whole word, with no ordering: a volatile read must stand between two looks at it. */
  public abstract long getPlain(long offset);

  public abstract long getVolatile(long offset);

  /** Writes a word that nobody relies on until a later atomic update publishes it. */
  public abstract void setPlain(long offset, long value);

  public abstract boolean compareAndSet(long offset, long expected, long value);

  public abstract long getAndAdd(long offset, long delta);

  /** Fails further calls, and unmaps as soon as that is safe. */
  @Override
  public abstract void close();

  /** Lets calls go on, and unmaps once nothing refers to these words. */
  public abstract void abandon();

  /** Unmaps at once. Only for words that no other thread has seen. */
  abstract void unmap();

  final IllegalStateException closed() {
    return new IllegalStateException(path + " was closed; open it again to use it");
  }

  final UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException(path + " is open for reading only");
  }
}
