package io.sketchbook.format.internal;

import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * A table of bits, and whether it picks winners by claims. The header describes the table of a
 * Bloom filter, and the first stage of a scalable one. A later stage opens with a descriptor of the
 * same fields.
 *
 * <pre>
 * | header or descriptor | claims, if any | lines of 512 bits |
 * </pre>
 */
public record BloomTableLayout(Geometry geometry, boolean hasClaims)
    implements Descriptors.Described, Serializable {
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

  @Override
  public ByteBuffer encodeDescriptor() {
    return Descriptors.encode(this::write);
  }

  /**
   * Validates a descriptor against the bytes that its file has from where the descriptor starts.
   */
  public static BloomTableLayout decodeDescriptor(
      ByteBuffer descriptor, long bytesLeft, Object file) {
    return Descriptors.decode(descriptor, BloomTableLayout::read, "a stage", bytesLeft, file);
  }

  public long claimsBytes() {
    return hasClaims ? Geometry.CLAIMS_BYTES : 0;
  }

  /** Returns the length of the claims and the lines. */
  @Override
  public long byteSize() {
    return claimsBytes() + geometry.byteSize();
  }
}
