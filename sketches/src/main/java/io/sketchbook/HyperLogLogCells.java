package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.Remix;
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
    long hash = seeded(keyHash);
    return isNews(hash)
        && raise(wordOf(index(hash)), (rank(hash) * 4L) << (index(hash) * Byte.SIZE));
  }

  /** Sorts out the few keys that may matter first, since a loop with a CAS in it is slower. */
  @Override
  int addAll(KeyBatch batch, boolean[] results) {
    int changed = 0;
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      Chunk chunk = batch.chunk(from);
      for (int i = 0; i < chunk.size; i++) {
        chunk.verdicts[i] = isNews(seeded(chunk.hashes[i]));
      }
      for (int i = chunk.countTrue() == 0 ? chunk.size : 0; i < chunk.size; i++) {
        chunk.verdicts[i] = chunk.verdicts[i] && add(chunk.hashes[i]);
      }
      changed += chunk.report(results, from);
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
      ByteBuffer theirs = ByteBuffer.wrap(other.copy().downsize(precision).getState());
      theirs.order(LITTLE_ENDIAN);
      for (long offset = Header.LENGTH; theirs.hasRemaining(); offset += Long.BYTES) {
        raise(offset, theirs.getLong());
      }
    };
  }

  private long seeded(long keyHash) {
    return seeded ? KeyHash.of(keyHash ^ salt) : keyHash;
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

  private static long wordOf(long index) {
    return Header.LENGTH + (index & -Long.BYTES);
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
