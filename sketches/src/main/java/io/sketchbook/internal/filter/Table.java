package io.sketchbook.internal.filter;

import static io.sketchbook.format.internal.Geometry.LINE_BYTES;

import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Patterns;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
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
public abstract class Table {
  /** The lowest bit of each counter in a word. */
  static final long LOW_BITS = 0x1111111111111111L;

  final Words words;
  final long start;
  final Geometry geometry;
  final int partitions;

  final LoadGauge gauge;

  private final boolean hasCounters;
  private final long[] patterns;
  private final long salt;
  private final long linesPerPartition;

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the reads of prefetch().
  private long sink;

  Table(Words words, long start, Geometry geometry, long salt, FilterMath math) {
    this.words = words;
    this.start = start;
    this.geometry = geometry;
    this.salt = salt;

    partitions = geometry.partitions();
    hasCounters = math.cellsPerWord() < Long.SIZE;
    patterns = Patterns.of(Long.SIZE / math.cellsPerWord(), geometry.probesPerWord());
    linesPerPartition = geometry.linesPerPartition();

    gauge = new LoadGauge(this, geometry, math);
  }

  /**
   * Returns one bit for each cell of the word that is in use. This and {@link #rotate} are not left
   * to the subclasses, since a JVM that uses several would make a call for each word.
   */
  final long occupied(long word) {
    return hasCounters ? nonZeroCounters(word) : word;
  }

  /** Rotates a pattern by whole cells. */
  private long rotate(long pattern, int distance) {
    return Long.rotateLeft(pattern, hasCounters ? distance & ~3 : distance);
  }

  private static long nonZeroCounters(long word) {
    long pairs = word | word >>> 2;
    return (pairs | pairs >>> 1) & LOW_BITS;
  }

  final long probe(long hash, int partition) {
    return Remix.of(hash, salt, partition);
  }

  /** Returns the offset of the line from the start of the table. */
  final long line(long probe, int partition) {
    return Remix.place(probe, partition, linesPerPartition) * LINE_BYTES;
  }

  static long firstWord(long line, long picks) {
    return line + ((picks >>> 25) & 0x18);
  }

  static long secondWord(long line, long picks) {
    return line + LINE_BYTES / 2 + ((picks >>> 27) & 0x18);
  }

  /** Returns the bits of {@link #occupied} that stand for the key's cells in its first word. */
  final long firstMask(long picks) {
    return rotate(pattern(picks >>> 54), (int) (picks >>> 32));
  }

  final long secondMask(long picks) {
    return rotate(pattern(picks >>> 44), (int) (picks >>> 38));
  }

  /** Masked by the length, and not by the constant that it is, the index needs no check. */
  private long pattern(long index) {
    return patterns[(int) index & (patterns.length - 1)];
  }

  /** Returns a word that holds the keys of both. */
  abstract long merged(long ours, long theirs);

  public final boolean contains(long hash) {
    long missing;
    int partition = 0;
    do {
      long probe = probe(hash, partition);
      long line = start + line(probe, partition);
      long picks = Remix.respread(probe);
      missing =
          (firstMask(picks) & ~occupied(words.getPlain(firstWord(line, picks))))
              | (secondMask(picks) & ~occupied(words.getPlain(secondWord(line, picks))));
    } while (++partition < partitions && missing == 0);
    return missing == 0;
  }

  /** Gives each key its verdict. Most absent keys cost one line, however many a key has. */
  final void containsAll(Chunk chunk) {
    look(chunk, 0, chunk.lane(0));
    for (int partition = 1; partition < partitions; partition++) {
      Chunk candidates = chunk.select(true);
      if (candidates.size == 0) {
        return;
      }
      look(candidates, partition, chunk.lane(0));
      chunk.adopt(candidates);
    }
  }

  /** Turns the verdict to true for each key that this table holds, and leaves the others. */
  final void orContainsAll(Chunk chunk) {
    Chunk rest = chunk.select(false);
    containsAll(rest);
    chunk.adopt(rest);
  }

  /** Leaves every line of every key in a lane of the chunk, and in the cache. */
  final void fetchAll(Chunk chunk) {
    for (int partition = 0; partition < partitions; partition++) {
      Chunk.Lane lane = chunk.lane(partition);
      locate(chunk.hashes, chunk.size, partition, lane);
      for (int i = 0; i < chunk.size; i++) {
        long picks = lane.firstMask[i];
        lane.firstMask[i] = firstMask(picks);
        lane.secondMask[i] = secondMask(picks);
      }
      gather(lane, chunk.size);
    }
  }

  /** Asks for a key that this table, or one of the same shape and salt, has fetched. */
  public final boolean containsAt(Chunk chunk, int key) {
    for (int partition = 0; partition < partitions; partition++) {
      Chunk.Lane lane = chunk.lane(partition);
      if ((lane.firstMask[key] & ~occupied(words.getPlain(start + lane.first[key]))) != 0
          || (lane.secondMask[key] & ~occupied(words.getPlain(start + lane.second[key]))) != 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Reads one word of each key's cache line, so that the misses overlap. A second read of a line
   * that is on its way would halve the misses in flight.
   */
  final void gather(Chunk.Lane lane, int size) {
    read(lane.first, lane.firstSeen, size);
  }

  /** Reads a word of each of one key's lines, so that their cache misses overlap. */
  final void prefetch(long hash) {
    if (partitions > 1) {
      long sum = 0;
      for (int partition = 0; partition < partitions; partition++) {
        sum += words.getPlain(start + line(probe(hash, partition), partition));
      }
      if (sum == salt) {
        sink = sum;
      }
    }
  }

  /** Takes a CAS for each word that changes, unless nobody else can see this table. */
  final void merge(Table other, boolean isPrivate) {
    Words source = other.words;
    long shift = other.start - start;
    for (long offset = start, end = start + geometry.byteSize();
        offset < end;
        offset += Long.BYTES) {
      long theirs = source.getPlain(offset + shift);
      long ours = words.getPlain(offset);
      long both = merged(ours, theirs);
      if (isPrivate) {
        words.setPlain(offset, both);
        continue;
      }
      while (both != ours && !words.compareAndSet(offset, ours, both)) {
        ours = words.getVolatile(offset);
        both = merged(ours, theirs);
      }
    }
  }

  /** Gives each key the verdict of one partition. */
  private void look(Chunk chunk, int partition, Chunk.Lane lane) {
    int size = chunk.size;
    locate(chunk.hashes, size, partition, lane);
    long[] picks = lane.firstMask;
    long[] firsts = lane.first;
    long[] seconds = lane.second;
    read(firsts, firsts, size);
    read(seconds, seconds, size);
    for (int i = 0; i < size; i++) {
      long missing =
          (firstMask(picks[i]) & ~occupied(firsts[i]))
              | (secondMask(picks[i]) & ~occupied(seconds[i]));
      chunk.verdicts[i] = missing == 0;
    }
  }

  /** Does nothing else, since each further instruction leaves fewer misses in flight. */
  private void read(long[] offsets, long[] seen, int size) {
    for (int i = 0; i < size; i++) {
      seen[i] = words.getPlain(start + offsets[i]);
    }
  }

  /**
   * Puts the offsets of each key's words into a lane, and its picks in place of the first mask.
   * Every loop vectorizes.
   */
  private void locate(long[] hashes, int size, int partition, Chunk.Lane lane) {
    long[] lines = lane.first;
    long[] picks = lane.firstMask;
    for (int i = 0; i < size; i++) {
      lines[i] = probe(hashes[i], partition);
      picks[i] = Remix.respread(lines[i]);
    }
    Remix.allBelow(lines, size, linesPerPartition);
    long firstLine = partition * linesPerPartition;
    for (int i = 0; i < size; i++) {
      long line = (firstLine + lines[i]) * LINE_BYTES;
      lane.second[i] = secondWord(line, picks[i]);
      lane.first[i] = firstWord(line, picks[i]);
    }
  }
}
