package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.CELLS_OFFSET;
import static io.sketchbook.format.internal.FuseLayout.MAX_SEGMENT_BITS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.FuseLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The cells of a binary fuse filter (Graf and Lemire, 2022). A key has one cell in each of three
 * segments that follow each other, and is present if their XOR is its fingerprint. So with cells of
 * b bits, any other key is present with the chance 2^-b.
 *
 * <p>A key's <em>place</em> is its salted hash, whose high bits choose its first cell. Its
 * <em>picks</em> are that remixed, and give the other two cells and the fingerprint.
 *
 * <p>It reads buffers itself, since {@code Words} is fast only while a JVM loads one subclass.
 */
public final class FuseTable {
  /** Serves heap and direct buffers of either order alike, without a virtual call. */
  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);

  private static final int FINGERPRINT_SHIFT = 4;

  public final FuseLayout layout;
  private final ByteBuffer bytes;
  private final long salt;
  private final long firstCells;
  private final long segmentLength;
  private final long cellBits;
  private final long cellMask;

  /** Is set in a filter of no keys, where a fingerprint of 0 would otherwise match. */
  private final long emptyBit;

  /** Takes a buffer whose index 0 is the filter's first byte. */
  public FuseTable(FuseLayout layout, ByteBuffer bytes) {
    this.layout = layout;
    this.bytes = bytes;
    salt = saltFor(layout.attempt());
    segmentLength = 1L << layout.segmentBits();
    firstCells = layout.segments() * segmentLength;
    cellBits = layout.cellBits();
    cellMask = (1L << cellBits) - 1;
    emptyBit = layout.keys() == 0 ? 1 : 0;
  }

  static long saltFor(int attempt) {
    return Remix.salt(attempt, Remix.FUSE_CELLS, 0);
  }

  public boolean contains(long hash) {
    return (mismatch(placeOf(hash)) | emptyBit) == 0;
  }

  public int containsAll(Batch batch, boolean[] results) {
    return batch.inChunks(FuseTable::queryChunk, this, results);
  }

  long placeOf(long hash) {
    return Remix.of(hash, salt, 0);
  }

  static long picksOf(long place) {
    return Remix.of(place, 0, 1);
  }

  int firstCell(long place) {
    return (int) Remix.below(place, firstCells);
  }

  int secondCell(int first, long picks) {
    return (int) laterCell(first, picks, 1);
  }

  int thirdCell(int first, long picks) {
    return (int) laterCell(first, picks, 2);
  }

  /**
   * Returns a key's cell so many segments on. Loops vectorize only if all their numbers are longs.
   */
  private long laterCell(long first, long picks, int segments) {
    long within = (picks >>> (-segments * MAX_SEGMENT_BITS)) & (segmentLength - 1);
    return (first + segments * segmentLength) ^ within;
  }

  /** Makes a key present by setting one of its cells, which must still be 0. */
  void assign(long place, int cell) {
    long bit = cell * cellBits;
    int index = CELLS_OFFSET + (int) (bit >>> 3);
    WORD.set(bytes, index, (long) WORD.get(bytes, index) | mismatch(place) << (bit & 7));
  }

  /** Returns the bits in which a key's cells differ from its fingerprint. */
  private long mismatch(long place) {
    long picks = picksOf(place);
    int first = firstCell(place);
    long cells =
        read(first * cellBits)
            ^ read(secondCell(first, picks) * cellBits)
            ^ read(thirdCell(first, picks) * cellBits);
    return (cells ^ picks >>> FINGERPRINT_SHIFT) & cellMask;
  }

  private long read(long bit) {
    return wordAt(bytes, bit) >>> (bit & 7);
  }

  /** Reads in loops that do nothing else, so that more cache misses overlap. */
  private int queryChunk(Chunk chunk, boolean[] results) {
    Chunk.Lane lane = chunk.lane(0);
    long[] sums = lane.firstSeen;
    int size = chunk.size;
    locate(chunk.hashes, lane, size);
    readInto(sums, lane.first, lane.secondMask, size);
    readInto(sums, lane.second, lane.secondMask, size);
    readInto(sums, lane.firstMask, lane.secondMask, size);
    for (int i = 0; i < size; i++) {
      chunk.verdicts[i] = ((sums[i] & cellMask) | emptyBit) == 0;
    }
    return chunk.report(results);
  }

  /** Finds the bit at which each cell starts, and the fingerprints. Two of the loops vectorize. */
  private void locate(long[] hashes, Chunk.Lane lane, int size) {
    long[] first = lane.first;
    long[] second = lane.second;
    long[] third = lane.firstMask;
    long[] picks = lane.firstSeen;
    for (int i = 0; i < size; i++) {
      first[i] = placeOf(hashes[i]);
      picks[i] = picksOf(first[i]);
    }
    for (int i = 0; i < size; i++) {
      first[i] = firstCell(first[i]);
    }
    for (int i = 0; i < size; i++) {
      second[i] = laterCell(first[i], picks[i], 1) * cellBits;
      third[i] = laterCell(first[i], picks[i], 2) * cellBits;
      first[i] *= cellBits;
      picks[i] >>>= FINGERPRINT_SHIFT;
    }
  }

  /** XORs one cell of each key into its sum. */
  private void readInto(long[] sums, long[] bits, long[] words, int size) {
    ByteBuffer buffer = bytes; // The JIT would load the field again after each read.
    for (int i = 0; i < size; i++) {
      words[i] = wordAt(buffer, bits[i]);
    }
    for (int i = 0; i < size; i++) {
      sums[i] ^= words[i] >>> (bits[i] & 7);
    }
  }

  private static long wordAt(ByteBuffer buffer, long bit) {
    return (long) WORD.get(buffer, CELLS_OFFSET + (int) (bit >>> 3));
  }
}
