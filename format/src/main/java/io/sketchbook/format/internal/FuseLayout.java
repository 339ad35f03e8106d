package io.sketchbook.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sketchbook.format.SketchFormatException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The bytes of an immutable filter, which stand alone and may lie anywhere. Numbers are
 * little-endian.
 *
 * <pre>
 *  0  magic "SKETCHIF"
 *  8  version (32 bits)
 * 12  hash id, cell bits, segment bits, key forms (8 bits each)
 * 16  segments, keys, attempt (32 bits each)
 * 28  the cells, packed from the lowest bit up; 4 zero bytes; CRC-32C of all before it
 * </pre>
 *
 * @param segmentBits the base-2 logarithm of the cells in a segment
 * @param segments those in which a key's first cell can lie; two more follow
 * @param attempt the number from which the salt is made
 */
public record FuseLayout(int cellBits, int segmentBits, int segments, int keys, int attempt) {
  public static final int MAX_KEYS = 400_000_000;
  public static final int MAX_CELL_BITS = 30;
  public static final int MAX_SEGMENT_BITS = 15;
  public static final int CELLS_OFFSET = 28;

  /** With these, the last cell too can be read as 8 bytes. */
  private static final int TRAILER_BYTES = 8;

  private static final int KEY_FORMS_OFFSET = 15;
  private static final int VERSION = 1;
  private static final byte XXH3_64 = 1;
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("SKETCHIF".getBytes(US_ASCII));

  public FuseLayout {
    Require.inRange("the bits of a cell", cellBits, 1, MAX_CELL_BITS);
    Require.inRange("the bits of a segment", segmentBits, 0, MAX_SEGMENT_BITS);
    Require.inRange("the segments", segments, 1, (1 << 29 >> segmentBits) - 2);
    Require.inRange("the keys", keys, 0, Math.min(MAX_KEYS, (segments + 2L) << segmentBits));
    Require.inRange("the attempt", attempt, 0, Integer.MAX_VALUE);
  }

  /** Checks every byte from a buffer's position to its limit, which an error calls the source. */
  public static FuseLayout decode(ByteBuffer buffer, Object source) {
    ByteBuffer bytes = buffer.slice().order(LITTLE_ENDIAN);
    int length = bytes.remaining();
    if (length >= Long.BYTES && !bytes.slice(0, Long.BYTES).equals(MAGIC)) {
      throw new SketchFormatException(
          source + " is not an immutable filter, or is damaged: it does not start with SKETCHIF");
    } else if (length < CELLS_OFFSET + TRAILER_BYTES) {
      throw damaged(source, "its " + length + " bytes hold no header");
    }
    Header.requireKnownVersion(bytes.getInt(8), VERSION, source);
    try {
      Require.inRange("the hash id", bytes.get(12), XXH3_64, XXH3_64);
      Require.inRange("the forms of the keys", keyForms(bytes), 0, StateWord.KEY_FORMS);
      FuseLayout layout =
          new FuseLayout(
              bytes.get(13), bytes.get(14), bytes.getInt(16), bytes.getInt(20), bytes.getInt(24));
      if (length != layout.byteSize()) {
        throw damaged(
            source, "it has " + length + " bytes, but its header calls for " + layout.byteSize());
      } else if (bytes.getInt(length - Integer.BYTES) != checksum(bytes)) {
        throw damaged(source, "it does not match its checksum");
      }
      return layout;
    } catch (IllegalArgumentException e) {
      throw damaged(source, String.valueOf(e.getMessage()));
    }
  }

  /** Returns the forms in which a filter's keys were added, as the flags of a state word. */
  public static int keyForms(ByteBuffer bytes) {
    return bytes.get(KEY_FORMS_OFFSET);
  }

  public int cells() {
    return (segments + 2) << segmentBits;
  }

  public int byteSize() {
    return CELLS_OFFSET + (int) (((long) cells() * cellBits + 7) / Byte.SIZE) + TRAILER_BYTES;
  }

  /** Returns the bytes of a filter whose cells are zeros, and that is not sealed yet. */
  public ByteBuffer allocate() {
    ByteBuffer bytes = ByteBuffer.allocate(byteSize()).order(LITTLE_ENDIAN);
    bytes.put(MAGIC.duplicate()).putInt(VERSION);
    bytes.put(XXH3_64).put((byte) cellBits).put((byte) segmentBits).put((byte) 0);
    return bytes.putInt(segments).putInt(keys).putInt(attempt).clear();
  }

  /** Gives what {@link #allocate} returned the forms of its keys, and its checksum. */
  public static ByteBuffer seal(ByteBuffer bytes, int keyForms) {
    bytes.put(KEY_FORMS_OFFSET, (byte) keyForms);
    return bytes.putInt(bytes.limit() - Integer.BYTES, checksum(bytes));
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.slice(0, bytes.limit() - Integer.BYTES));
    return (int) crc.getValue();
  }

  private static SketchFormatException damaged(Object source, String cause) {
    return new SketchFormatException(
        source + " is damaged: " + cause + "; check its offset and length, or build it again");
  }
}
