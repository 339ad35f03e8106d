package io.sketchbook.format.internal;

import java.nio.ByteBuffer;

/**
 * The descriptor of one range of a heap. Its words begin like the file's own, with room for a
 * header, so that all ranges are addressed alike.
 *
 * <pre>
 * | 256 bytes unused | cursor line | allocations, up to the cursor | zeros |
 * </pre>
 *
 * @param byteSize the bytes that follow the descriptor
 * @param powerLosses the state word's count when the extent was added
 */
public record HeapExtent(long byteSize, int powerLosses) implements Descriptors.Described {
  public static final int CURSOR_OFFSET = Header.LENGTH;
  public static final int ALLOCATIONS_OFFSET = CURSOR_OFFSET + Geometry.LINE_BYTES;
  public static final long MAX_LENGTH = 1L << 30;

  public HeapExtent {
    Require.inRange("the length of an extent", byteSize, ALLOCATIONS_OFFSET, MAX_LENGTH);
    Require.inRange(
        "the bytes of an extent beyond whole lines", byteSize % Geometry.LINE_BYTES, 0, 0);
  }

  public static HeapExtent read(ByteBuffer descriptor) {
    Fields fields = new Fields(descriptor.clear());
    return new HeapExtent(fields.nextLong(), fields.nextInt());
  }

  /** Validates a descriptor, from whose start on the file has this many bytes. */
  public static HeapExtent decode(ByteBuffer descriptor, long bytesLeft, Object file) {
    return Descriptors.decode(descriptor, HeapExtent::read, "an extent", bytesLeft, file);
  }

  @Override
  public ByteBuffer encodeDescriptor() {
    return Descriptors.encode(fields -> fields.putLong(byteSize).putLong(powerLosses));
  }
}
