package io.sketchbook;

import static io.sketchbook.format.Geometry.LINE_BYTES;

import io.sketchbook.format.Geometry;
import io.sketchbook.format.Patterns;
import io.sketchbook.format.Remix;
import io.sketchbook.offheap.Words;

/**
 * The lines of one filter table: where a key's words are, and whether they hold it.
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

  final Words words;
  final long start;
  final Geometry geometry;
  final int partitions;

  final LoadGauge gauge;

  private final long[] patterns;
  private final long salt;
  private final long linesPerPartition;

  private final boolean outgrowsCache;

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the reads of prefetch().
  private long sink;

  Table(Words words, long start, Geometry geometry, long salt, FilterMath math) {
    this.words = words;
    this.start = start;
    this.geometry = geometry;
    this.salt = salt;

    partitions = geometry.partitions();
    patterns = Patterns.of(Long.SIZE / math.cellsPerWord(), geometry.probesPerWord());
    linesPerPartition = geometry.linesPerPartition();

    outgrowsCache = geometry.byteSize() > CACHED_BYTES;
    gauge = new LoadGauge(this, geometry, math);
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

  /** Returns a word that holds the keys of both. */
  abstract long merged(long ours, long theirs);

  public final boolean contains(long hash) {
    return missing(hash, 0) == 0 && (partitions == 1 || containsRest(hash));
  }

  /** Answers for a range of keys. Most absent keys cost one line, however many a key has. */
  final void containsAll(long[] hashes, int from, int to, boolean[] results, int[] candidates) {
    prefetchFirstLines(hashes, from, to);
    for (int i = from; i < to; i++) {
      results[i] = missing(hashes[i], 0) == 0;
    }
    if (partitions > 1) {
      int count = 0;
      for (int i = from; i < to; i++) {
        candidates[count] = i;
        count += results[i] ? 1 : 0;
      }
      prefetchRest(hashes, candidates, count);
      for (int c = 0; c < count; c++) {
        results[candidates[c]] = containsRest(hashes[candidates[c]]);
      }
    }
  }

  final void merge(Table other) {
    for (long offset = 0; offset < geometry.byteSize(); offset += Long.BYTES) {
      long theirs = other.words.getPlain(other.start + offset);
      long ours = words.getPlain(start + offset);
      while (merged(ours, theirs) != ours
          && !words.compareAndSet(start + offset, ours, merged(ours, theirs))) {
        ours = words.getVolatile(start + offset);
      }
    }
  }

  private boolean containsRest(long hash) {
    for (int partition = 1; partition < partitions; partition++) {
      if (missing(hash, partition) != 0) {
        return false;
      }
    }
    return true;
  }

  private long missing(long hash, int partition) {
    long probe = probe(hash, partition);
    long line = line(probe, partition);
    long picks = Remix.respread(probe);
    return (firstMask(picks) & ~occupied(words.getPlain(firstWord(line, picks))))
        | (secondMask(picks) & ~occupied(words.getPlain(secondWord(line, picks))));
  }

  /*
   * Java has no prefetch instruction. These read a word of each line instead, in loops so short
   * that the processor has many of the cache misses under way at once.
   */

  final void prefetch(long hash) {
    if (partitions > 1 && outgrowsCache) {
      long sum = 0;
      for (int partition = 0; partition < partitions; partition++) {
        sum += touch(hash, partition);
      }
      keep(sum);
    }
  }

  final void prefetch(long[] hashes, int from, int to) {
    for (int partition = 0; partition < partitions; partition++) {
      prefetch(hashes, from, to, partition);
    }
  }

  final void prefetchFirstLines(long[] hashes, int from, int to) {
    prefetch(hashes, from, to, 0);
  }

  private void prefetch(long[] hashes, int from, int to, int partition) {
    if (outgrowsCache) {
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += touch(hashes[i], partition);
      }
      keep(sum);
    }
  }

  private void prefetchRest(long[] hashes, int[] indexes, int count) {
    long sum = 0;
    for (int partition = 1; partition < partitions && outgrowsCache; partition++) {
      for (int i = 0; i < count; i++) {
        sum += touch(hashes[indexes[i]], partition);
      }
    }
    keep(sum);
  }

  private long touch(long hash, int partition) {
    return words.getPlain(line(probe(hash, partition), partition));
  }

  private void keep(long sum) {
    if (sum == salt) {
      sink = sum;
    }
  }
}
