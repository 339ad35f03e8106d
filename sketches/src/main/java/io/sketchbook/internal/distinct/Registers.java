package io.sketchbook.internal.distinct;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.KeyHash;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * UltraLogLog registers (Ertl, 2024), eight to a word.
 *
 * <p>A register stands for the set of ranks that it has seen, of which it keeps the highest, in six
 * bits, and whether it saw the two below. Updates are unions of those sets, so their order does not
 * matter. The bytes are those of hash4j's {@link UltraLogLog}, which makes the estimates.
 */
final class Registers {
  /** The salt with which a key's hash is used as it is. */
  static final long UNSALTED = 0;

  private final Words words;
  private final long start;
  private final int precision;
  private final long salt;

  Registers(Words words, long start, int precision, long salt) {
    this.words = words;
    this.start = start;
    this.precision = precision;
    this.salt = salt;
  }

  /** Adds a key, and says whether a register changed. */
  boolean add(long keyHash) {
    long hash = salted(keyHash);
    return isNews(hash)
        && raise(wordOf(index(hash)), (rank(hash) * 4L) << (index(hash) * Byte.SIZE));
  }

  /** Sorts out the few keys that may matter first, since a loop with a CAS in it is slower. */
  int addAll(Chunk chunk, boolean[] results) {
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = isNews(salted(chunk.hashes[i]));
    }
    for (int i = chunk.countTrue() == 0 ? chunk.size : 0; i < chunk.size; i++) {
      chunk.verdicts[i] = chunk.verdicts[i] && add(chunk.hashes[i]);
    }
    return chunk.report(results);
  }

  /** Returns a copy on the heap, or throws the error for a register that no key could have set. */
  UltraLogLog copy(Function<String, RuntimeException> damage) {
    ByteBuffer registers = ByteBuffer.allocate(1 << precision).order(LITTLE_ENDIAN);
    while (registers.hasRemaining()) {
      registers.putLong(words.getPlain(start + registers.position()));
    }
    for (byte register : registers.array()) {
      if (!isPossible(register & 0xFF)) {
        throw damage.apply(
            "one of its registers holds " + (register & 0xFF) + ", which no key gives");
      }
    }
    return UltraLogLog.wrap(registers.array());
  }

  /** Takes in registers of this precision or a higher one. */
  void merge(UltraLogLog other) {
    ByteBuffer theirs = ByteBuffer.wrap(other.downsize(precision).getState()).order(LITTLE_ENDIAN);
    for (long offset = start; theirs.hasRemaining(); offset += Long.BYTES) {
      raise(offset, theirs.getLong());
    }
  }

  private long salted(long keyHash) {
    return salt == UNSALTED ? keyHash : KeyHash.of(keyHash ^ salt);
  }

  private long index(long hash) {
    return hash >>> -precision;
  }

  private int rank(long hash) {
    return Long.numberOfLeadingZeros(~(~hash << precision)) + precision - 1;
  }

  /** Says no for nearly every key, and gets there without a branch that could be mispredicted. */
  private boolean isNews(long hash) {
    long index = index(hash);
    int register = (int) (words.getPlain(wordOf(index)) >>> (index * Byte.SIZE)) & 0xFF;
    int aboveLowestKept = rank(hash) - (register >>> 2) + 2;
    long unseen = ~(0b100L | (register & 0b11));
    return ((unseen >>> aboveLowestKept) & (~aboveLowestKept >>> 31)) != 0;
  }

  private long wordOf(long index) {
    return start + (index & -Long.BYTES);
  }

  /** Adds the ranks of eight registers to a word's, and says whether that changed it. */
  private boolean raise(long offset, long registers) {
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
  private static long union(long a, long b) {
    long high = Math.max(a, b);
    long low = Math.min(a, b);
    long lowRanks = low == 0 ? 0 : 0b100 | (low & 0b11);
    return high | (lowRanks >>> ((high >>> 2) - (low >>> 2)) & 0b11);
  }

  /** Ranks start at the precision less one, so the lowest registers can have seen none below. */
  private boolean isPossible(int register) {
    int aboveLowest = register - 4 * (precision - 1);
    return aboveLowest >= 8
        || register == 0
        || aboveLowest == 0
        || aboveLowest == 4
        || aboveLowest == 6;
  }
}
