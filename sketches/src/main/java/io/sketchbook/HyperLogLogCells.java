package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.Header;
import io.sketchbook.format.HyperLogLogLayout;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.Remix;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;

/**
 * The cells of a {@link HyperLogLog}: UltraLogLog registers (Ertl, 2024), eight to a word.
 *
 * <p>A register stands for the set of ranks that it has seen, of which it keeps the highest, in six
 * bits, and whether it saw the two below. Updates are unions of those sets, so their order does not
 * matter. The bytes are those of hash4j's {@link UltraLogLog}, which makes the estimates.
 */
final class HyperLogLogCells extends SetCells {
  final int precision;

  private final Words words;
  private final boolean seeded;
  private final long salt;

  HyperLogLogCells(SketchFile file, HyperLogLogLayout layout) {
    super(file, new HyperLogLogSpec(layout));
    words = file.words;
    precision = layout.precision();
    seeded = layout.seed() != 0;
    salt = Remix.salt(layout.seed(), Remix.REGISTERS, 0);
  }

  @Override
  boolean add(long keyHash) {
    long hash = seeded ? KeyHash.of(keyHash ^ salt) : keyHash;
    long index = hash >>> -precision;
    int rank = Long.numberOfLeadingZeros(~(~hash << precision)) + precision - 1;
    long offset = Header.LENGTH + (index & -Long.BYTES);
    long word = words.getPlain(offset);
    int shift = (int) index * Byte.SIZE;
    // Nearly every add ends here, with a rank too low to matter.
    return rank * 4 + 12 > (int) (word >>> shift & 0xFF) && raise(offset, word, shift, 1L << rank);
  }

  @Override
  int addAll(KeyBatch batch, boolean[] results) {
    int changed = 0;
    for (int i = 0; i < batch.size(); i++) {
      results[i] = add(batch.hashes[i]);
      changed += results[i] ? 1 : 0;
    }
    return changed;
  }

  /** Returns a copy of the registers on the heap. */
  UltraLogLog copy() {
    ByteBuffer registers = ByteBuffer.allocate(1 << precision).order(LITTLE_ENDIAN);
    while (registers.hasRemaining()) {
      registers.putLong(words.getPlain((long) Header.LENGTH + registers.position()));
    }
    for (byte register : registers.array()) {
      if (!isPossible(register & 0xFF)) {
        throw file.damaged(
            "one of its registers holds " + (register & 0xFF) + ", which no key gives");
      }
    }
    return UltraLogLog.wrap(registers.array());
  }

  @Override
  void verify() {
    copy();
  }

  @Override
  Runnable planMerge(Cells source) {
    Mergeability check = Mergeability.require(this, source);
    HyperLogLogCells other = (HyperLogLogCells) source;
    if (other.precision < precision) {
      // A coarser sketch lacks the hash bits that would place its keys in a finer one.
      check.same("precision", precision, other.precision);
    }
    return () -> {
      byte[] theirs = other.copy().downsize(precision).getState();
      for (int i = 0; i < theirs.length; i++) {
        long offset = (long) Header.LENGTH + (i & -Long.BYTES);
        long ranks = ranksOf(theirs[i] & 0xFF);
        if (ranks != 0) {
          raise(offset, words.getPlain(offset), i * Byte.SIZE, ranks);
        }
      }
    };
  }

  /** Adds ranks to the register at this shift in a word, and says whether that changed it. */
  private boolean raise(long offset, long seen, int shift, long ranks) {
    for (long word = seen; ; word = words.getVolatile(offset)) {
      int register = (int) (word >>> shift & 0xFF);
      long change = (long) (register ^ registerOf(ranksOf(register) | ranks)) << shift;
      if (change == 0 || words.compareAndSet(offset, word, word ^ change)) {
        return change != 0;
      }
    }
  }

  /** Ranks start at the precision less one. */
  private boolean isPossible(int register) {
    return register == 0
        || (register >= 8 && Long.numberOfTrailingZeros(ranksOf(register)) >= precision - 1);
  }

  private static long ranksOf(int register) {
    return register < 8 ? 0 : (0b100L | (register & 0b11)) << (register / 4 - 2);
  }

  private static int registerOf(long ranks) {
    int highest = Long.SIZE - 1 - Long.numberOfLeadingZeros(ranks);
    return highest * 4 + (int) (ranks >>> (highest - 2) & 0b11);
  }
}
