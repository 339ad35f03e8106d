package io.sketchbook.format.internal;

/**
 * A header word that changes by CAS, and so carries its own check: 56 bits of value, under a top
 * byte that makes the XOR of all eight bytes 0xA5. Damage to any one byte shows, as does a zero.
 */
public final class CheckedWord {
  public static final long VALUE_MASK = -1L >>> Byte.SIZE;
  public static final long ZERO = of(0);

  private CheckedWord() {}

  /** Returns the low 56 bits with their check byte. */
  public static long of(long bits) {
    long value = bits & VALUE_MASK;
    long parity = value ^ (value >>> 32);
    parity ^= parity >>> 16;
    parity ^= parity >>> 8;
    return value | ((parity ^ 0xA5) << 56);
  }

  public static boolean isIntact(long word) {
    return word == of(word);
  }

  static void validate(String name, long word) {
    if (!isIntact(word)) {
      throw new IllegalArgumentException("its " + name + " fails its check");
    }
  }
}
