package io.sketchbook.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * A table of bits, and whether it picks winners by claims. The header describes the table of a
 * Bloom filter, and the first stage of a scalable one. A later stage opens with a descriptor: the
 * same fields, zeros, and at 56 a checksum of the bytes before it.
 *
 * <pre>
 * | header or descriptor | claims, if any | lines of 512 bits |
 * </pre>
 */
public record BloomTableLayout(Geometry geometry, boolean hasClaims) implements Serializable {
  public static final int DESCRIPTOR_BYTES = Geometry.LINE_BYTES;

  private static final int CHECKSUM_OFFSET = DESCRIPTOR_BYTES - Long.BYTES;

  static BloomTableLayout read(Fields fields) {
    return new BloomTableLayout(Geometry.read(fields), fields.nextBoolean());
  }

  void write(Fields fields) {
    geometry.write(fields);
    fields.putBoolean(hasClaims);
  }

  /** Reads a descriptor that {@link #decodeDescriptor} has validated. */
  public static BloomTableLayout read(ByteBuffer descriptor) {
    return read(new Fields(descriptor.clear()));
  }

  public ByteBuffer encodeDescriptor() {
    ByteBuffer descriptor = ByteBuffer.allocate(DESCRIPTOR_BYTES).order(LITTLE_ENDIAN);
    write(new Fields(descriptor));
    return descriptor.putLong(CHECKSUM_OFFSET, checksum(descriptor)).clear();
  }

  /**
   * Validates a descriptor against the bytes that its file has from where the descriptor starts.
   */
  public static BloomTableLayout decodeDescriptor(
      ByteBuffer descriptor, long bytesLeft, Object file) {
    try {
      if (descriptor.clear().getLong(CHECKSUM_OFFSET) != checksum(descriptor)) {
        throw new IllegalArgumentException("a stage is missing, or does not match its checksum");
      }
      BloomTableLayout stage = read(descriptor);
      if (!stage.encodeDescriptor().equals(descriptor.clear())) {
        throw new IllegalArgumentException("a stage has a spare word that is not zero");
      }
      if (DESCRIPTOR_BYTES + stage.byteSize() > bytesLeft) {
        throw new IllegalArgumentException("it ends inside a stage");
      }
      return stage;
    } catch (IllegalArgumentException e) {
      throw SketchFormatException.damaged(file, String.valueOf(e.getMessage()));
    }
  }

  public long claimsBytes() {
    return hasClaims ? Geometry.CLAIMS_BYTES : 0;
  }

  /** Returns the length of the claims and the lines. */
  public long byteSize() {
    return claimsBytes() + geometry.byteSize();
  }

  private static long checksum(ByteBuffer descriptor) {
    return KeyHash.of(descriptor.duplicate().clear().limit(CHECKSUM_OFFSET));
  }
}
