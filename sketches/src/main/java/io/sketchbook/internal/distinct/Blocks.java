package io.sketchbook.internal.distinct;

/**
 * Names a block of a group in 43 bits: its link, above a size class of 8 bits. With that, an add
 * reads no word of a block but the one that it may change.
 *
 * <pre>
 * tokens:     | next block, or 0 | table of tokens |
 * registers:  | 2^precision registers |
 * </pre>
 */
final class Blocks {
  static final long NONE = 0;
  static final int BITS = Heap.LINK_BITS + Byte.SIZE;
  static final int REGISTERS = 0xFF;

  private Blocks() {}

  static long of(long link, int sizeClass) {
    return link << Byte.SIZE | sizeClass;
  }

  static long linkOf(long block) {
    return block >>> Byte.SIZE & Heap.LINK_MASK;
  }

  static boolean isRegisters(long block) {
    return (block & 0xFF) == REGISTERS;
  }

  /** Returns 1 for registers and else 0, without a branch. */
  static int registersBit(long block) {
    return (int) ((block & 0xFF) + 1) >>> Byte.SIZE;
  }

  /** Returns the words of tokens in a block, or a size class. Classes are about a tenth apart. */
  static long tokenWords(long block) {
    return (8 + (block & 7)) << (block >>> 3 & 31) >>> 3;
  }

  /** Returns the least class that has this many words of tokens. */
  static int classFor(long words) {
    int sizeClass = 8 * (63 - Long.numberOfLeadingZeros(words));
    while (tokenWords(sizeClass) < words) {
      sizeClass++;
    }
    return sizeClass;
  }
}
