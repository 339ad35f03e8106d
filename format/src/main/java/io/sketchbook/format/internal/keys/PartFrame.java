package io.sketchbook.format.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The frame that follows each part in a key of several parts.
 *
 * <pre>
 * 0  0xFF, which no UTF-8 has
 * 1  length of the part (32 bits, little-endian)
 * </pre>
 */
public final class PartFrame {
  public static final int BYTES = 1 + Integer.BYTES;

  private static final byte END_OF_PART = (byte) 0xFF;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  private PartFrame() {}

  /** Writes the frame after the part that has this offset and length. */
  public static void write(byte[] key, int offset, int length) {
    key[offset + length] = END_OF_PART;
    INT.set(key, offset + length + 1, length);
  }
}
