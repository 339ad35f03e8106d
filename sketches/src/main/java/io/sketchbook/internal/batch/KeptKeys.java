package io.sketchbook.internal.batch;

import io.sketchbook.format.internal.keys.KeyBytes;
import java.util.Arrays;

/** The bytes of the keys in a batch, one after another, for sketches that must report them. */
public final class KeptKeys {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  public final int maxKeyBytes;
  private final int[] starts;
  private byte[] bytes = new byte[4096];

  KeptKeys(int capacity, int maxKeyBytes) {
    this.maxKeyBytes = maxKeyBytes;
    starts = new int[capacity + 1];
  }

  public static void requireLength(long length, int maxKeyBytes) {
    if (length > maxKeyBytes) {
      throw new IllegalArgumentException(
          "a key of "
              + length
              + " bytes is longer than the "
              + maxKeyBytes
              + " that this sketch keeps; shorten it or, for a top-k, create one with a higher maximum");
    }
  }

  void put(int index, Object source, long offset, long length) {
    requireLength(length, maxKeyBytes);
    int start = starts[index];
    if (start + length > bytes.length) {
      if (start + length > MAX_ARRAY_LENGTH) {
        throw new IllegalStateException("the batch is full at 2 GiB of keys; use and clear it");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(2 * (start + length), MAX_ARRAY_LENGTH));
    }
    KeyBytes.copy(source, offset, (int) length, bytes, start);
    starts[index + 1] = start + (int) length;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Returns the length of one of the first keys that exceeds a sketch's own maximum, or else 0. */
  public int lengthBeyond(int maxBytes, int count) {
    for (int i = 0; maxKeyBytes > maxBytes && i < count; i++) {
      if (length(i) > maxBytes) {
        return length(i);
      }
    }
    return 0;
  }

  public int start(int index) {
    return starts[index];
  }

  public int length(int index) {
    return starts[index + 1] - starts[index];
  }
}
