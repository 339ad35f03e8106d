package io.sketchbook.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What stands before the image of a sketch in a snapshot. The image's XXH3-64 stands after it.
 *
 * <pre>
 *  0  magic "SKETCHSN"
 *  8  format version (32 bits)   zero (32 bits)
 * 16  length of the image
 * 24  checksum of the bytes before it
 * </pre>
 */
public final class SnapshotHeader {
  private static final int VERSION_OFFSET = Long.BYTES;
  private static final int IMAGE_LENGTH_OFFSET = VERSION_OFFSET + Long.BYTES;
  private static final int CHECKSUM_OFFSET = IMAGE_LENGTH_OFFSET + Long.BYTES;
  public static final int LENGTH = CHECKSUM_OFFSET + Long.BYTES;

  private static final long MAGIC =
      ByteBuffer.wrap("SKETCHSN".getBytes(US_ASCII)).order(LITTLE_ENDIAN).getLong();

  private SnapshotHeader() {}

  public static byte[] encode(long imageLength) {
    ByteBuffer header = ByteBuffer.allocate(LENGTH).order(LITTLE_ENDIAN);
    header.putLong(MAGIC).putLong(Header.IMAGE_VERSION).putLong(imageLength);
    return header.putLong(KeyHash.of(header.array(), 0, CHECKSUM_OFFSET)).array();
  }

  /** Returns the length of the image, given as much of a header as the source had. */
  public static long decode(byte[] bytes, Object source) {
    ByteBuffer header = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    if (bytes.length < LENGTH || header.getLong(0) != MAGIC) {
      throw new SketchFormatException(
          source + " is not a snapshot, or is damaged: it does not start with a SKETCHSN header");
    }
    Header.requireKnownVersion(header.getInt(VERSION_OFFSET), Header.IMAGE_VERSION, source);
    long length = header.getLong(IMAGE_LENGTH_OFFSET);
    if (!Arrays.equals(bytes, encode(length)) || length < Header.LENGTH) {
      throw damaged(source, "its header does not match its checksum");
    }
    return length;
  }

  public static SketchFormatException damaged(Object source, String cause) {
    return new SketchFormatException(source + " is damaged: " + cause + "; use another snapshot");
  }
}
