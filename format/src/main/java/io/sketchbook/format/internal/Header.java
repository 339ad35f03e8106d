package io.sketchbook.format.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.nio.ByteBuffer;

/**
 * The first 256 bytes of every sketch file. The first half never changes and has a checksum; each
 * word of the second is a {@link CheckedWord}, or zero. A sketch's <em>image</em>, which is what a
 * snapshot holds, has version 1. A file in a store has version 2, unless an earlier release made
 * it.
 *
 * <pre>
 *   0  magic "SKETCHBK"
 *   8  format version (32 bits)   kind (32 bits)
 *  16  hash id
 *  24  seed, then 11 parameters of the kind
 * 120  checksum of the bytes before it
 * 128  state word
 * 136  writer mark
 * 144  rotation word, of an expiring filter
 * 152  last name, once a deletion or replacement has been announced
 * 160  file id        \
 * 168  sketch id       } zeros in version 1
 * 176  home inode     /
 * 184  limits word, once the {@link Limits} of a filter have been changed
 * 192  successor id, once the sketch has begun to move into another file
 * 200  zeros
 * </pre>
 */
public final class Header {
  public static final int IMAGE_VERSION = 1;
  public static final int FILE_VERSION = 2;

  private static final int VERSION_OFFSET = Long.BYTES;
  private static final int KIND_OFFSET = VERSION_OFFSET + Integer.BYTES;
  private static final int HASH_ID_OFFSET = KIND_OFFSET + Integer.BYTES;
  private static final int FIELDS_OFFSET = HASH_ID_OFFSET + Long.BYTES;
  private static final int CHECKSUM_OFFSET = FIELDS_OFFSET + 12 * Long.BYTES;
  public static final int STATE_OFFSET = CHECKSUM_OFFSET + Long.BYTES;
  public static final int WRITER_MARK_OFFSET = STATE_OFFSET + Long.BYTES;
  public static final int ROTATION_OFFSET = WRITER_MARK_OFFSET + Long.BYTES;
  public static final int LAST_NAME_OFFSET = ROTATION_OFFSET + Long.BYTES;
  public static final int FILE_ID_OFFSET = LAST_NAME_OFFSET + Long.BYTES;
  public static final int SKETCH_ID_OFFSET = FILE_ID_OFFSET + Long.BYTES;
  public static final int HOME_INODE_OFFSET = SKETCH_ID_OFFSET + Long.BYTES;
  public static final int LIMITS_OFFSET = HOME_INODE_OFFSET + Long.BYTES;
  public static final int SUCCESSOR_OFFSET = LIMITS_OFFSET + Long.BYTES;
  private static final int SPARE_OFFSET = SUCCESSOR_OFFSET + Long.BYTES;
  public static final int LENGTH = 256;

  private static final long MAGIC =
      ByteBuffer.wrap("SKETCHBK".getBytes(US_ASCII)).order(LITTLE_ENDIAN).getLong();
  private static final long XXH3_64 = 1;

  /** Set in two bytes, so that damage to one byte cannot turn a zero into a last name or an id. */
  private static final long NONZERO_BITS = 0x101;

  private Header() {}

  /** Returns the word that tells a file's handles under which name it left the store. */
  public static long lastName(String name) {
    // Not as a string: that would overwrite the thread's Utf8, which may hold a key being added.
    return CheckedWord.of(KeyHash.of(name.getBytes(UTF_8)) | NONZERO_BITS);
  }

  /** Returns the word that names a successor, from any bits. */
  public static long successorId(long bits) {
    return CheckedWord.of(bits | NONZERO_BITS);
  }

  /** Returns room for a header, in its byte order. */
  public static ByteBuffer allocate() {
    return ByteBuffer.allocate(LENGTH).order(LITTLE_ENDIAN);
  }

  /** Returns the header of an empty sketch's image. */
  public static ByteBuffer encode(Layout layout) {
    ByteBuffer header = allocate();
    header.putLong(MAGIC).putInt(IMAGE_VERSION).putInt(layout.kind().code()).putLong(XXH3_64);
    layout.write(new Fields(header));
    header.putLong(CHECKSUM_OFFSET, checksum(header));
    for (int offset = STATE_OFFSET; offset < LAST_NAME_OFFSET; offset += Long.BYTES) {
      header.putLong(offset, CheckedWord.ZERO);
    }
    return header.clear();
  }

  /** Turns the header of an image into that of a new file, which begins a sketch of its own. */
  public static ByteBuffer identify(ByteBuffer header, long id, long inode) {
    header.putInt(VERSION_OFFSET, FILE_VERSION);
    header.putLong(CHECKSUM_OFFSET, checksum(header));
    header.putLong(FILE_ID_OFFSET, CheckedWord.of(id));
    header.putLong(SKETCH_ID_OFFSET, CheckedWord.of(id));
    return header.putLong(HOME_INODE_OFFSET, CheckedWord.of(inode)).clear();
  }

  /**
   * Validates a header against the length of its file.
   *
   * @param header from {@link #allocate}, holding as much as the file had
   * @param file what to call the file in an error
   */
  public static Layout decode(ByteBuffer header, long fileLength, Object file) {
    if (fileLength >= Long.BYTES && header.getLong(0) != MAGIC) {
      throw new SketchFormatException(
          file + " is not a sketch, or is damaged: it does not start with SKETCHBK");
    }
    if (fileLength < LENGTH) {
      throw SketchFormatException.damaged(file, "its " + fileLength + " bytes hold no header");
    }
    int version = header.getInt(VERSION_OFFSET);
    requireKnownVersion(version, FILE_VERSION, file);
    try {
      Layout layout = readLayout(header, file);
      StateWord.validate(header.getLong(STATE_OFFSET), layout);
      CheckedWord.validate("writer mark", header.getLong(WRITER_MARK_OFFSET));
      CheckedWord.validate("rotation word", header.getLong(ROTATION_OFFSET));
      if (!layout.allowsRotation(header.getLong(ROTATION_OFFSET))) {
        throw new IllegalArgumentException("its rotation word does not fit its parameters");
      }
      long lastName = header.getLong(LAST_NAME_OFFSET);
      if (lastName != 0 && lastName != CheckedWord.of(lastName | NONZERO_BITS)) {
        throw new IllegalArgumentException("its last name fails its check");
      }
      if (version == FILE_VERSION) {
        CheckedWord.validate("file id", header.getLong(FILE_ID_OFFSET));
        CheckedWord.validate("sketch id", header.getLong(SKETCH_ID_OFFSET));
        CheckedWord.validate("home inode", header.getLong(HOME_INODE_OFFSET));
      } else {
        requireZeros(header, FILE_ID_OFFSET, LIMITS_OFFSET);
      }
      layout.withLimitsWord(header.getLong(LIMITS_OFFSET));
      long successor = header.getLong(SUCCESSOR_OFFSET);
      if (successor != 0 && !(layout.hasSuccessors() && successor == successorId(successor))) {
        throw new IllegalArgumentException("its successor id fails its check");
      }
      requireZeros(header, SPARE_OFFSET, LENGTH);
      if (layout.grows() ? fileLength < layout.byteSize() : fileLength != layout.byteSize()) {
        throw new IllegalArgumentException(
            "it has " + fileLength + " bytes, but its header calls for " + layout.byteSize());
      }
      return layout;
    } catch (IllegalArgumentException e) {
      throw SketchFormatException.damaged(file, String.valueOf(e.getMessage()));
    }
  }

  static void requireKnownVersion(int version, int latest, Object file) {
    if (version < 1 || version > latest) {
      throw SketchFormatException.fromLaterRelease(
          file,
          "has format version "
              + Integer.toUnsignedString(version)
              + ", but this release reads versions up to "
              + latest);
    }
  }

  private static Layout readLayout(ByteBuffer header, Object file) {
    if (header.getLong(CHECKSUM_OFFSET) != checksum(header)) {
      throw new IllegalArgumentException("its header does not match its checksum");
    }
    Require.inRange("the hash id", header.getLong(HASH_ID_OFFSET), XXH3_64, XXH3_64);
    ByteBuffer fields = header.duplicate().order(LITTLE_ENDIAN).clear().position(FIELDS_OFFSET);
    Layout layout = Kind.read(header.getInt(KIND_OFFSET), new Fields(fields), file);
    requireZeros(header, fields.position(), CHECKSUM_OFFSET);
    return layout;
  }

  private static void requireZeros(ByteBuffer header, int from, int to) {
    for (int offset = from; offset < to; offset += Long.BYTES) {
      Require.inRange("the spare word at " + offset, header.getLong(offset), 0, 0);
    }
  }

  private static long checksum(ByteBuffer header) {
    return KeyHash.of(header.duplicate().clear().limit(CHECKSUM_OFFSET));
  }
}
