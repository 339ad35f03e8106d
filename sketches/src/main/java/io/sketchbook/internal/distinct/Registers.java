package io.sketchbook.internal.distinct;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * UltraLogLog registers (Ertl, 2024), eight to a word.
 *
 * <p>A register stands for the set of ranks that it has seen, of which it keeps the highest, in six
 * bits, and whether it saw the two below. Updates are unions of those sets, so their order does not
 * matter. The bytes are those of hash4j's {@link UltraLogLog}, which makes the estimates.
 *
 * <p>Each method takes the words, the start and the precision. An object for those would put one
 * more load before every add, which takes only a few dozen cycles.
 */
final class Registers {
  private Registers() {}

  /** Returns the salt for a seed. The default seed has none, so that its registers are hash4j's. */
  static long saltFor(long seed) {
    return seed == 0 ? 0 : Remix.salt(seed, Remix.REGISTERS, 0);
  }

  static long salted(long hash, long salt) {
    return salt == 0 ? hash : KeyHash.of(hash ^ salt);
  }

  /** Returns which of the words has the register of a salted hash. */
  static long wordIndex(int precision, long hash) {
    return index(precision, hash) / Long.BYTES;
  }

  /** Adds a salted hash, and says whether a register changed. */
  static boolean add(Words words, long start, int precision, long hash) {
    long index = index(precision, hash);
    return isNews(words, start, precision, hash)
        && raise(words, wordOf(start, index), registerOf(precision, hash) << (index * Byte.SIZE));
  }

  /** Returns a copy on the heap, or throws the error for a register that no key could have set. */
  static UltraLogLog copy(
      Words words, long start, int precision, Function<String, RuntimeException> damage) {
    ByteBuffer registers = ByteBuffer.allocate(1 << precision).order(LITTLE_ENDIAN);
    while (registers.hasRemaining()) {
      registers.putLong(words.getPlain(start + registers.position()));
    }
    boolean[] isHeld = new boolean[1 << Byte.SIZE]; // A test of each would often be mispredicted.
    for (byte register : registers.array()) {
      isHeld[register & 0xFF] = true;
    }
    for (int register = 0; register < isHeld.length; register++) {
      if (isHeld[register] && !isPossible(precision, register)) {
        throw damage.apply("one of its registers holds " + register + ", which no key gives");
      }
    }
    return UltraLogLog.wrap(registers.array());
  }

  /** Takes in registers of this precision or a higher one. */
  static void merge(Words words, long start, int precision, UltraLogLog other) {
    ByteBuffer theirs = ByteBuffer.wrap(other.downsize(precision).getState()).order(LITTLE_ENDIAN);
    for (long offset = start; theirs.hasRemaining(); offset += Long.BYTES) {
      raise(words, offset, theirs.getLong());
    }
  }

  /** Returns the register that has seen only this hash. */
  static long registerOf(int precision, long hash) {
    return rank(precision, hash) * 4L;
  }

  /** Returns, for each value of a register, a bit for each rank that it has seen; 1 if none can. */
  static long[] rankSets(int precision) {
    long[] sets = new long[1 << Byte.SIZE];
    for (int register = 1; register < sets.length; register++) {
      long ranks = (0b100L | (register & 0b11)) << ((register >>> 2) - 2);
      sets[register] = isPossible(precision, register) ? ranks : 1;
    }
    return sets;
  }

  /** Returns the register for a union of {@link #rankSets}. */
  static byte pack(long ranks, Function<String, RuntimeException> damage) {
    if ((ranks & 1) != 0) {
      throw damage.apply("one of its registers holds a value that no key gives");
    }
    int highest = 63 - Long.numberOfLeadingZeros(ranks);
    return ranks == 0 ? 0 : (byte) (highest << 2 | (int) (ranks >>> (highest - 2) & 0b11));
  }

  static long index(int precision, long hash) {
    return hash >>> -precision;
  }

  private static int rank(int precision, long hash) {
    return Long.numberOfLeadingZeros(~(~hash << precision)) + precision - 1;
  }

  /** Says no for nearly every key, and gets there without a branch that could be mispredicted. */
  static boolean isNews(Words words, long start, int precision, long hash) {
    long index = index(precision, hash);
    int register = (int) (words.getPlain(wordOf(start, index)) >>> (index * Byte.SIZE)) & 0xFF;
    return isNews(register, precision, hash);
  }

  static boolean isNews(int register, int precision, long hash) {
    int aboveLowestKept = rank(precision, hash) - (register >>> 2) + 2;
    long unseen = ~(0b100L | (register & 0b11));
    return ((unseen >>> aboveLowestKept) & (~aboveLowestKept >>> 31)) != 0;
  }

  private static long wordOf(long start, long index) {
    return start + (index & -Long.BYTES);
  }

  /** Adds the ranks of eight registers to a word's, and says whether that changed it. */
  private static boolean raise(Words words, long offset, long registers) {
    while (true) {
      long word = words.getVolatile(offset);
      long raised = word;
      for (long rest = registers; rest != 0; ) {
        int shift = Long.numberOfTrailingZeros(rest) & -Byte.SIZE;
        long register = word >>> shift & 0xFF;
        raised ^= (register ^ union(register, rest >>> shift & 0xFF)) << shift;
        rest &= ~(0xFFL << shift);
      }
      if (raised == word || words.compareAndSet(offset, word, raised)) {
        return raised != word;
      }
    }
  }

  /** Keeps the higher register, with what the lower one knows of the two ranks below that. */
  static long union(long a, long b) {
    long high = Math.max(a, b);
    long low = Math.min(a, b);
    long lowRanks = low == 0 ? 0 : 0b100 | (low & 0b11);
    return high | (lowRanks >>> ((high >>> 2) - (low >>> 2)) & 0b11);
  }

  /** Ranks start at the precision less one, so the lowest registers can have seen none below. */
  private static boolean isPossible(int precision, int register) {
    int aboveLowest = register - 4 * (precision - 1);
    return aboveLowest >= 8
        || register == 0
        || aboveLowest == 0
        || aboveLowest == 4
        || aboveLowest == 6;
  }
}
