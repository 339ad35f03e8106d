package io.sketchbook;

import static io.sketchbook.format.Geometry.LINE_BYTES;

import io.sketchbook.format.Geometry;
import io.sketchbook.format.Patterns;
import io.sketchbook.format.Remix;
import io.sketchbook.offheap.Words;

/**
 * The lines of one filter table: where a key's words are, and how full they all are.
 *
 * <p>This is a blocked Bloom filter (Putze, Sanders and Singler, 2007) with two words to a block.
 * For each of its lines a key has a <em>probe</em>, whose high bits pick the line. Respread, it
 * becomes the <em>picks</em>, which choose one word in either half, and for each of those one of
 * the {@link Patterns} and its rotation:
 *
 * <pre>
 *               word    rotation  pattern
 * first half    28..29  32..37    54..63
 * second half   30..31  38..43    44..53
 * </pre>
 */
abstract class Table {

  /** Up to here, lines are near enough that prefetching them costs more than it saves. */
  private static final long CACHED_BYTES = 2 << 20;

  private static final int FIRST_SAMPLE_LINES = 64;
  private static final int LAST_SAMPLE_LINES = 4096;

  final Words words;
  final long start;
  final Geometry geometry;
  final int partitions;

  final long keysPerMeasurement;

  private final FilterMath math;
  private final long[] patterns;
  private final long salt;
  private final long linesPerPartition;
  private final long measurementOdds;
  private final boolean outgrowsCache;

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the reads of prefetch().
  private long sink;

  Table(Words words, long start, Geometry geometry, long salt, FilterMath math) {
    this.words = words;
    this.start = start;
    this.geometry = geometry;
    this.salt = salt;
    this.math = math;
    partitions = geometry.partitions();
    patterns = Patterns.of(Long.SIZE / math.cellsPerWord(), geometry.probesPerWord());
    linesPerPartition = geometry.linesPerPartition();
    keysPerMeasurement = Math.max(1, geometry.lines() / 32);
    measurementOdds = (1L << 48) / keysPerMeasurement;
    outgrowsCache = geometry.byteSize() > CACHED_BYTES;
  }

  /** Returns one bit for each cell of the word that is in use. */
  abstract long occupied(long word);

  /** Rotates a pattern by whole cells. */
  abstract long rotate(long pattern, int distance);

  final long probe(long hash, int partition) {
    return Remix.of(hash, salt, partition);
  }

  final long line(long probe, int partition) {
    return start
        + (partition * linesPerPartition + Remix.below(probe, linesPerPartition)) * LINE_BYTES;
  }

  static long firstWord(long line, long picks) {
    return line + ((picks >>> 25) & 0x18);
  }

  static long secondWord(long line, long picks) {
    return line + LINE_BYTES / 2 + ((picks >>> 27) & 0x18);
  }

  /** Returns the bits of {@link #occupied} that stand for the key's cells in its first word. */
  final long firstMask(long picks) {
    return rotate(patterns[(int) (picks >>> 54)], (int) (picks >>> 32));
  }

  final long secondMask(long picks) {
    return rotate(patterns[(int) (picks >>> 44) & (Patterns.COUNT - 1)], (int) (picks >>> 38));
  }

  abstract boolean contains(long hash);

  /** Reads a word of each key's lines, in a loop so short that the cache misses overlap. */
  final void prefetch(long[] hashes, int from, int to, int lines) {
    long sum = 0;
    for (int partition = 0; partition < lines && outgrowsCache; partition++) {
      for (int i = from; i < to; i++) {
        sum += words.getPlain(line(probe(hashes[i], partition), partition));
      }
    }
    keep(sum);
  }

  /** Does the same for all but the first line of chosen keys. */
  final void prefetchRest(long[] hashes, int[] indexes, int count) {
    long sum = 0;
    for (int partition = 1; partition < partitions && outgrowsCache; partition++) {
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
