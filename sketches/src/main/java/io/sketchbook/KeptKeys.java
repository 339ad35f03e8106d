package io.sketchbook;

import io.sketchbook.format.internal.keys.KeyBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of the keys in a batch, one after another, for sketches that must report them. */
final class KeptKeys {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  final int maxKeyBytes;
  private final int[] starts;
  private byte[] bytes = new byte[4096];

  KeptKeys(int capacity, int maxKeyBytes) {
    this.maxKeyBytes = maxKeyBytes;
    starts = new int[capacity + 1];
  }

  /** Reads a key in any form. A {@code long} key has no source, and stands in for the offset. */
  static byte byteOf(@Nullable Object source, long offset, int index) {
    return source == null
        ? (byte) (offset >>> (index * Byte.SIZE))
        : KeyBytes.ANY.getByte(source, offset + index);
  }

  static void requireLength(long length, int maxKeyBytes) {
    if (length > maxKeyBytes) {
      throw new IllegalArgumentException(
          "a key of "
              + length
              + " bytes is longer than the "
              + maxKeyBytes
              + " that this top-k keeps; shorten it, or create the sketch with a higher maximum");
    }
  }

  void put(int index, @Nullable Object source, long offset, long length) {
    requireLength(length, maxKeyBytes);
    int start = starts[index];
    if (start + length > bytes.length) {
      if (start + length > MAX_ARRAY_LENGTH) {
        throw new IllegalStateException("the batch is full at 2 GiB of keys; use and clear it");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(2 * (start + length), MAX_ARRAY_LENGTH));
    }
    if (source == null) {
      for (int i = 0; i < length; i++) {
        bytes[start + i] = byteOf(null, offset, i);
      }
    } else {
      KeyBytes.ANY.copyToByteArray(source, offset, bytes, start, (int) length);
    }
    starts[index + 1] = start + (int) length;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int index) {
    return starts[index];
  }

  int length(int index) {
    return starts[index + 1] - starts[index];
  }
}
