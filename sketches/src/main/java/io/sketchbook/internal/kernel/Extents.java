package io.sketchbook.internal.kernel;

import io.sketchbook.format.internal.Descriptors;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The further ranges of words of a kernel that grows. Each <em>extent</em> begins as zeros, behind
 * a descriptor in which the kernel says what it is. None ever moves, and the state word counts
 * them.
 */
public interface Extents {
  int DESCRIPTOR_BYTES = Descriptors.BYTES;

  /** The kernel's side, which gets each extent once, in order. */
  interface Reader {
    /**
     * Validates a descriptor, and returns the length of the extent behind it.
     *
     * @param bytesLeft the bytes that exist from the start of the descriptor on
     * @param source what to call the sketch in an error
     */
    long lengthOf(ByteBuffer descriptor, long bytesLeft, Object source);

    void adopt(ByteBuffer descriptor, Words words);
  }

  /** Returns the length of the first range and of all adopted extents, with their descriptors. */
  long byteSize();

  /** Hands the reader the extents that others have added. Says false if the host is not live. */
  boolean catchUp();

  /**
   * Waits until nobody else is growing, catches up, and adds an extent if the planner wants one.
   */
  void grow(Supplier<Optional<Descriptors.Described>> planner);

  /** Returns once the disk has the count of all adopted extents, so that links may lead there. */
  void syncCount();
}
