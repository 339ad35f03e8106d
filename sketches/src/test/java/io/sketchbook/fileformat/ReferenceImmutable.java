package io.sketchbook.fileformat;

import static io.sketchbook.fileformat.ReferenceReader.below;
import static io.sketchbook.fileformat.ReferenceReader.remix;
import static io.sketchbook.fileformat.ReferenceReader.xxh3;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Reads an immutable filter as docs/format.md says, with none of the library's code. */
final class ReferenceImmutable {
  private final ByteBuffer bytes;

  ReferenceImmutable(byte[] bytes) {
    this.bytes = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  boolean isValid() {
    int length = bytes.limit();
    return length >= 36
        && new String(bytes.array(), 0, 8, US_ASCII).equals("SKETCHIF")
        && field(8) == 1
        && bytes.get(12) == 1
        && bytes.get(13) >= 1
        && bytes.get(13) <= 30
        && (bytes.get(14) & 0xFF) <= 15
        && (bytes.get(15) & 0xFF) <= 7
        && field(16) >= 1
        && cells() <= 1 << 29
        && field(20) <= Math.min(cells(), 400_000_000)
        && field(24) < 1L << 31
        && length == length()
        && bytes.getInt(length - 4) == checksum();
  }

  /** Returns the length that the header calls for. */
  long length() {
    return 36 + (cells() * bytes.get(13) + 7) / 8;
  }

  int checksum() {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), 0, bytes.limit() - 4);
    return (int) crc.getValue();
  }

  boolean contains(long h) {
    long l = 1L << bytes.get(14);
    long place = remix(h, xxh3(xxh3(field(24)) + (9L << 32)), 0);
    long picks = remix(place, 0, 1);
    long first = below(place, field(16) * l);
    long second = (first + l) ^ (picks >>> 49 & (l - 1));
    long third = (first + 2 * l) ^ (picks >>> 34 & (l - 1));
    long fingerprint = picks >>> 4 & ((1L << bytes.get(13)) - 1);
    return field(20) != 0 && (cell(first) ^ cell(second) ^ cell(third)) == fingerprint;
  }

  private long cell(long index) {
    int b = bytes.get(13);
    long cell = 0;
    for (int bit = 0; bit < b; bit++) {
      long j = index * b + bit;
      cell |= (bytes.get(28 + (int) (j >> 3)) >> (j & 7) & 1L) << bit;
    }
    return cell;
  }

  private long cells() {
    return (field(16) + 2) << bytes.get(14);
  }

  private long field(int offset) {
    return Integer.toUnsignedLong(bytes.getInt(offset));
  }
}
