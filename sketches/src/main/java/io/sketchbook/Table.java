package io.sketchbook;

import static io.sketchbook.format.Geometry.LINE_BYTES;

import io.sketchbook.format.Geometry;
import io.sketchbook.format.Remix;
import io.sketchbook.offheap.Words;

/**
 * The lines of one filter table: where a key's words are, and how full they all are.
 *
 * <p>This is a blocked Bloom filter (Putze, Sanders and Singler, 2007) with two words to a block.
 * For each of its lines a key has a <em>probe</em>, whose high bits pick the line. Respread, it
 * becomes the <em>picks</em>, which choose one word in either half and the cells in those words:
 *
 * <pre>
 * bits 3..4  first word      8..31  cells of the first word, in steps of 6 bits
 *      5..6  second word    32..55  cells of the second word
 * </pre>
 */
abstract class Table {
  static final int FIRST_CELLS = 8;
  static final int SECOND_CELLS = 32;

  private static final int FIRST_SAMPLE_LINES = 64;
  private static final int LAST_SAMPLE_LINES = 4096;

  final Words words;
  final long start;
  final Geometry geometry;
  final int partitions;
  final int probesPerWord;
  final long keysPerMeasurement;

  private final FilterMath math;
  private final long salt;
  private final long linesPerPartition;
  private final long measurementOdds;

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the reads of prefetch().
  private long sink;

  Table(Words words, long start, Geometry geometry, long salt, FilterMath math) {
    this.words = words;
    this.start = start;
    this.geometry = geometry;
    this.salt = salt;
    this.math = math;
    partitions = geometry.partitions();
    probesPerWord = geometry.probesPerWord();
    linesPerPartition = geometry.linesPerPartition();
    keysPerMeasurement = Math.max(1, geometry.lines() / 32);
    measurementOdds = (1L << 48) / keysPerMeasurement;
  }

  /** Returns one bit for each cell of the word that is in use. */
  abstract long occupied(long word);

  /** Returns the bits of {@link #occupied} that stand for the cells which these picks choose. */
  abstract long mask(long picks);

  final long probe(long hash, int partition) {
    return Remix.of(hash, salt, partition);
  }

  final long line(long probe, int partition) {
    return start
        + (partition * linesPerPartition + Remix.below(probe, linesPerPartition)) * LINE_BYTES;
  }

  static long firstWord(long line, long picks) {
    return line + (picks & 0x18);
  }

  static long secondWord(long line, long picks) {
    return line + LINE_BYTES / 2 + ((picks >>> 2) & 0x18);
  }

  abstract boolean contains(long hash);

  /** Reads a word of each key's lines, in a loop so short that the cache misses overlap. */
  final void prefetch(long[] hashes, int from, int to, int lines) {
    long sum = 0;
    for (int partition = 0; partition < lines; partition++) {
      for (int i = from; i < to; i++) {
        sum += words.getPlain(line(probe(hashes[i], partition), partition));
      }
    }
    keep(sum);
  }

  /** Does the same for all but the first line of chosen keys. */
  final void prefetchRest(long[] hashes, int[] indexes, int count) {
    long sum = 0;
    for (int partition = 1; partition < partitions; partition++) {
      for (int i = 0; i < count; i++) {
        sum += words.getPlain(line(probe(hashes[indexes[i]], partition), partition));
      }
    }
    keep(sum);
  }

  private void keep(long sum) {
    if (sum == salt) {
      sink = sum;
    }
  }

  /** Says yes about once for every {@link #keysPerMeasurement} new keys. */
  final boolean isDueForMeasurement(int newKeys, long hashes) {
    return (Remix.respread(hashes) >>> 16) < newKeys * measurementOdds;
  }

  /** Says whether this many keys could take the table well past its limit between measurements. */
  final boolean isSmallFor(int keys) {
    return keys > 8 * keysPerMeasurement;
  }

  final boolean hasRoomFor(long keys) {
    return unionHoldsAtMost(this, geometry.keyLimit() - keys);
  }

  /** Looks at ever more lines, until the answer is five standard deviations from wrong. */
  final boolean unionHoldsAtMost(Table other, long keys) {
    long lastSample = Math.min(LAST_SAMPLE_LINES, geometry.lines());
    long used = 0;
    for (long from = 0, to = FIRST_SAMPLE_LINES; ; from = to, to *= 4) {
      to = Math.min(to, lastSample);
      for (long offset = from * LINE_BYTES; offset < to * LINE_BYTES; offset += Long.BYTES) {
        long word = words.getPlain(start + offset) | other.words.getPlain(other.start + offset);
        used += Long.bitCount(occupied(word));
      }
      double estimate = math.keys(geometry, used, to);
      double keysInSample = (double) keys * to / linesPerPartition;
      if (to == lastSample || estimate < keys * (1 - 5 / Math.sqrt(keysInSample))) {
        return estimate <= keys;
      }
    }
  }

  final FilterLoad load() {
    long used = 0;
    long end = start + geometry.byteSize();
    for (long offset = start; offset < end; offset += Long.BYTES) {
      used += Long.bitCount(occupied(words.getPlain(offset)));
    }
    long keys = Math.round(math.keys(geometry, used, geometry.lines()));
    return new FilterLoad(
        keys,
        math.fpp(geometry, keys),
        (double) used / math.cells(geometry.lines()),
        Math.max(0, geometry.keyLimit() - keys));
  }
}
