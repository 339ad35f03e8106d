package io.sketchbook.format.internal;

/**
 * When a filter refuses new keys. Its parameters give the limits with which it was made, and the
 * header's <em>limits word</em> overrules them unless it is zero:
 *
 * <pre>
 * bits  0, 8   set, so that damage to one byte cannot turn a zero into limits
 *       1      overfill is allowed
 *       9..55  the maximum size in bytes; 0 for none
 *      56..63  check byte
 * </pre>
 *
 * @param maxBytes {@link #NO_MAX_BYTES} for no limit, as in every filter that does not grow
 */
public record Limits(boolean allowsOverfill, long maxBytes) {
  public static final long NO_MAX_BYTES = Long.MAX_VALUE;

  private static final long FORM = 0x101;
  private static final long OVERFILL = 1 << 1;
  private static final int MAX_BYTES_SHIFT = 9;
  private static final long UNUSED = ((1L << MAX_BYTES_SHIFT) - 1) & ~(FORM | OVERFILL);

  /** Throws {@link IllegalArgumentException} for a word that {@link #encode} would not give. */
  public static Limits decode(long word) {
    if (word != CheckedWord.of((word | FORM) & ~UNUSED)) {
      throw new IllegalArgumentException("its limits word fails its check");
    }
    long maxBytes = (word & CheckedWord.VALUE_MASK) >>> MAX_BYTES_SHIFT;
    return new Limits(allowsOverfill(word), maxBytes == 0 ? NO_MAX_BYTES : maxBytes);
  }

  public static boolean allowsOverfill(long word) {
    return (word & OVERFILL) != 0;
  }

  /** A size that the word cannot hold is more than any file can reach, and so is no limit. */
  public long encode() {
    long size = maxBytes > CheckedWord.VALUE_MASK >>> MAX_BYTES_SHIFT ? 0 : maxBytes;
    return CheckedWord.of(size << MAX_BYTES_SHIFT | (allowsOverfill ? OVERFILL : 0) | FORM);
  }
}
