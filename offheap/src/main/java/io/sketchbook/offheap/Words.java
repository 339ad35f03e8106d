package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A mapped range of a file, as little-endian 64-bit words that every process sees.
 *
 * <p>Offsets count bytes from the start of the range and are multiples of 8. A call outside the
 * range throws {@link IndexOutOfBoundsException}, a write to a read-only range throws {@link
 * UnsupportedOperationException}, and a call after {@link #close} throws {@link UnmappedException}.
 * Threads share words through a {@link MappedFile}, which knows when it is safe to close them.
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

  /** Unmaps at once. No other thread may be in a call. */
  @Override
  public abstract void close();

  /**
   * Returns once the range is on the disk. Linux reports each failed write-back since the file was
   * mapped, once for each time that it was opened, whoever else has been told of it.
   */
  abstract void force() throws IOException;

  /** Returns how many of the process's limited mappings these words take. */
  int mappingCount() {
    return 1;
  }

  final UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException(path + " is open for reading only");
  }
}
