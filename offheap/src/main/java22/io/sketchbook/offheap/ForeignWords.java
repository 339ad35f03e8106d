package io.sketchbook.offheap;

import static java.lang.ref.Reference.reachabilityFence;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/**
 * Words mapped by {@code java.lang.foreign}, for Java 22 and later. The JDK makes closing safe; the
 * fences keep abandoned words from being closed under their last call.
 */
final class ForeignWords extends Words {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

  /** Spares reads the check of alignment, and one of the 15 levels that the JIT will inline. */
  private static final VarHandle UNCHECKED_WORD = ValueLayout.JAVA_LONG_UNALIGNED.varHandle();

  private final MemorySegment segment;
  private final Unmapper unmapper;

  ForeignWords(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException {
    super(path, length);
    Arena arena = Arena.ofShared();
    // Registered first, so that a mapping which an interrupt cuts short is released too.
    unmapper = new Unmapper(this, length, arena::close);
    segment = channel.map(mode, offset, length, arena);
  }

  @Override
  public long getPlain(long offset) {
    try {
      return (long) UNCHECKED_WORD.get(segment, offset);
    } catch (RuntimeException e) {
      throw refusal(e, false);
    } finally {
      reachabilityFence(this);
    }
  }

  @Override
  public long getVolatile(long offset) {
    try {
      return (long) WORD.getVolatile(segment, offset);
    } catch (RuntimeException e) {
      throw refusal(e, false);
    } finally {
      reachabilityFence(this);
    }
  }

  @Override
  public void setPlain(long offset, long value) {
    try {
      WORD.set(segment, offset, value);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    } finally {
      reachabilityFence(this);
    }
  }

  @Override
  public boolean compareAndSet(long offset, long expected, long value) {
    try {
      return WORD.compareAndSet(segment, offset, expected, value);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    } finally {
      reachabilityFence(this);
    }
  }

  @Override
  public long getAndAdd(long offset, long delta) {
    try {
      return (long) WORD.getAndAdd(segment, offset, delta);
    } catch (RuntimeException e) {
      throw refusal(e, true);
    } finally {
      reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    unmap();
  }

  @Override
  public void abandon() {
    unmapper.whenUnreachable();
  }

  @Override
  void unmap() {
    unmapper.now();
  }

  private RuntimeException refusal(RuntimeException cause, boolean writing) {
    if (cause instanceof IllegalStateException) {
      return closed();
    }
    return writing && segment.isReadOnly()
        ? readOnly()
        : new IndexOutOfBoundsException(cause.getMessage());
  }
}
