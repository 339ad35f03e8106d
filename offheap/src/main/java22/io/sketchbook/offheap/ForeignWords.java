package io.sketchbook.offheap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/**
 * Words mapped by {@code java.lang.foreign}, for Java 22 and later. The JDK makes it safe to close
 * them under a running call, which then throws {@link UnmappedException}.
 */
final class ForeignWords extends Words {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

  /** Spares reads the check of alignment, and one of the 15 levels that the JIT will inline. */
  private static final VarHandle UNCHECKED_WORD = ValueLayout.JAVA_LONG_UNALIGNED.varHandle();

  private final Arena arena;
  private final MemorySegment segment;

  private ForeignWords(
      Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
      throws IOException {
    super(path, length);
    // Closing a shared arena briefly stops every thread of the JVM.
    arena = shared ? Arena.ofShared() : Arena.ofConfined();
    try {
      segment = channel.map(mode, offset, length, arena);
    } catch (IOException e) {
      arena.close();
      throw e;
    }
  }

  /** {@code ForeignMapper} may define this class from its one file, so it has no nested class. */
  static Words map(
      Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
      throws IOException {
    return new ForeignWords(path, channel, mode, offset, length, shared);
  }

  @Override
  public long getPlain(long offset) {
    try {
      return (long) UNCHECKED_WORD.get(segment, offset);
    } catch (RuntimeException e) {
      throw refusal(e, false);
    }
  }

  @Override
  public long getVolatile(long offset) {
    try {
      return (long) WORD.getVolatile(segment, offset);
    } catch (RuntimeException e) {
      throw refusal(e, false);
    }
  }

  @Override
  public void setPlain(long offset, long value) {
    try {
      WORD.set(segment, offset, value);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    }
  }

  @Override
  public boolean compareAndSet(long offset, long expected, long value) {
    try {
      return WORD.compareAndSet(segment, offset, expected, value);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    }
  }

  @Override
  public long getAndAdd(long offset, long delta) {
    try {
      return (long) WORD.getAndAdd(segment, offset, delta);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    }
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }

  @Override
  void force() throws IOException {
    try {
      segment.force();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private RuntimeException refusal(RuntimeException cause, boolean writing) {
    if (cause instanceof IllegalStateException) {
      return new UnmappedException();
    }
    return writing && segment.isReadOnly()
        ? readOnly()
        : new IndexOutOfBoundsException(cause.getMessage());
  }
}
