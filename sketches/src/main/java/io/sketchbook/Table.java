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

  final Words words;
  final long start;
  final Geometry geometry;
  final int partitions;

  final LoadGauge gauge;
  final Prefetcher prefetcher;

  private final long[] patterns;
  private final long salt;
  private final long linesPerPartition;

  Table(Words words, long start, Geometry geometry, long salt, FilterMath math) {
    this.words = words;
    this.start = start;
    this.geometry = geometry;
    this.salt = salt;

    partitions = geometry.partitions();
    patterns = Patterns.of(Long.SIZE / math.cellsPerWord(), geometry.probesPerWord());
    linesPerPartition = geometry.linesPerPartition();

    prefetcher = new Prefetcher(words, start, linesPerPartition, LINE_BYTES, partitions, salt);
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
    return start + Remix.place(probe, partition, linesPerPartition) * LINE_BYTES;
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
    prefetcher.firstPart(hashes, from, to);
    for (int i = from; i < to; i++) {
      results[i] = missing(hashes[i], 0) == 0;
    }
    if (partitions > 1) {
      int count = 0;
      for (int i = from; i < to; i++) {
        candidates[count] = i;
        count += results[i] ? 1 : 0;
      }
      prefetcher.laterParts(hashes, candidates, count);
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
}
