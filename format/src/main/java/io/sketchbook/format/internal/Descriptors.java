package io.sketchbook.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The line that stands before each extent of a file that grows.
 *
 * <pre>
 * | the kind's fields | zeros | at 56, a checksum of the bytes before it |
 * </pre>
 */
public final class Descriptors {
  public static final int BYTES = Geometry.LINE_BYTES;

  private static final int CHECKSUM_OFFSET = BYTES - Long.BYTES;

  /** What a descriptor says. */
  public interface Described {
    /** Returns the length of the extent that follows the descriptor. */
    long byteSize();

    ByteBuffer encodeDescriptor();
  }

  private Descriptors() {}

  static ByteBuffer encode(Consumer<Fields> writer) {
    ByteBuffer descriptor = ByteBuffer.allocate(BYTES).order(LITTLE_ENDIAN);
    writer.accept(new Fields(descriptor));
    return descriptor.putLong(CHECKSUM_OFFSET, checksum(descriptor)).clear();
  }

  /**
   * Validates a descriptor against the bytes that its file has from where the descriptor starts.
   *
   * @param what the kind's word for an extent, with its article
   */
  static <D extends Described> D decode(
      ByteBuffer descriptor,
      Function<ByteBuffer, D> reader,
      String what,
      long bytesLeft,
      Object file) {
    try {
      if (descriptor.clear().getLong(CHECKSUM_OFFSET) != checksum(descriptor)) {
        throw new IllegalArgumentException(what + " is missing, or does not match its checksum");
      }
      D extent = reader.apply(descriptor);
      if (!extent.encodeDescriptor().equals(descriptor.clear())) {
        throw new IllegalArgumentException(what + " has a spare word that is not zero");
      }
      if (BYTES + extent.byteSize() > bytesLeft) {
        throw new IllegalArgumentException("it ends inside " + what);
      }
      return extent;
    } catch (IllegalArgumentException e) {
      throw SketchFormatException.damaged(file, String.valueOf(e.getMessage()));
    }
  }

  private static long checksum(ByteBuffer descriptor) {
    return KeyHash.of(descriptor.duplicate().clear().limit(CHECKSUM_OFFSET));
  }
}
