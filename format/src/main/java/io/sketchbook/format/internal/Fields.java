package io.sketchbook.format.internal;

import java.nio.ByteBuffer;

/** A cursor over a run of 64-bit fields, through which a layout reads and writes its parameters. */
public final class Fields {
  private final ByteBuffer bytes;

  Fields(ByteBuffer littleEndian) {
    bytes = littleEndian;
  }

  long nextLong() {
    return bytes.getLong();
  }

  int nextInt() {
    return (int) Require.inRange("a parameter", nextLong(), 0, Integer.MAX_VALUE);
  }

  boolean nextBoolean() {
    return Require.inRange("a flag", nextLong(), 0, 1) == 1;
  }

  double nextDouble() {
    return bytes.getDouble();
  }

  Fields putLong(long value) {
    bytes.putLong(value);
    return this;
  }

  Fields putBoolean(boolean value) {
    return putLong(value ? 1 : 0);
  }

  Fields putDouble(double value) {
    bytes.putDouble(value);
    return this;
  }
}
