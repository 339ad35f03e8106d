package io.sketchbook.internal.filter;

import static io.sketchbook.format.internal.Geometry.LINE_BYTES;
import static io.sketchbook.format.internal.Geometry.WORDS_PER_LINE;

import io.sketchbook.FilterLoad;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Remix;
import java.util.List;
import java.util.function.Predicate;

/**
 * Tells how many keys a table holds from the cells in use. That needs no shared counter, and stays
 * right after a kill, a merge, a removal or a wipe. All lines are alike, so the first are a sample.
 */
final class LoadGauge {
  private static final int FIRST_SAMPLE_LINES = 64;
  private static final int LAST_SAMPLE_LINES = 4096;

  /** About a three-hundredth of the capacity, or less. */
  final long keysPerMeasurement;

  private final Table table;
  private final Geometry geometry;
  private final FilterMath math;
  private final long measurementOdds;

  LoadGauge(Table table, Geometry geometry, FilterMath math) {
    this.table = table;
    this.geometry = geometry;
    this.math = math;
    keysPerMeasurement = Math.max(1, geometry.lines() * math.cellsPerWord() / Long.SIZE / 32);
    measurementOdds = (1L << 48) / keysPerMeasurement;
  }

  /** Says yes about once for every {@link #keysPerMeasurement} new keys. */
  boolean isDue(int newKeys, long hashes) {
    return (Remix.respread(hashes) >>> 16) < newKeys * measurementOdds;
  }

  /** Says whether this many keys at once could take the table well past its limit. */
  boolean isSmallFor(int keys) {
    return keys > 8 * keysPerMeasurement;
  }

  /** Looks at ever more lines, until a yes is five standard deviations from wrong. */
  boolean hasRoomFor(long newKeys) {
    long keys = geometry.keyLimit() - newKeys;
    long used = 0;
    for (long from = 0, to = FIRST_SAMPLE_LINES; ; from = to, to *= 4) {
      to = Math.min(to, sampleLines());
      used += usedCells(List.of(), from, to);
      double estimate = math.keys(geometry, used, to);
      double keysInSample = (double) keys * to / geometry.linesPerPartition();
      if (to == sampleLines() || estimate < keys * (1 - 5 / Math.sqrt(keysInSample))) {
        return estimate <= keys;
      }
    }
  }

  /** Estimates the keys from the largest sample, which is the one that decides on a refusal. */
  long sampledKeys() {
    return sampledKeys(List.of());
  }

  /** Returns the rate of false positives with this many keys. */
  double fpp(long keys) {
    return math.fpp(geometry, keys);
  }

  /** Estimates the keys of this table together with others of its shape, from the same sample. */
  long sampledKeys(List<Table> others) {
    return Math.round(math.keys(geometry, usedCells(others, 0, sampleLines()), sampleLines()));
  }

  /** Returns a test of whether there is room for a table's keys, and all those tested before. */
  Predicate<Table> roomForUnion() {
    long[] union = new long[sampleLines() * WORDS_PER_LINE];
    return other -> {
      long used = 0;
      for (int i = 0; i < union.length; i++) {
        union[i] |= word(table, 0, i) | word(other, 0, i);
        used += Long.bitCount(table.occupied(union[i]));
      }
      return math.keys(geometry, used, sampleLines()) <= geometry.keyLimit();
    };
  }

  /** Reads all lines, of this table together with others of its shape. */
  FilterLoad load(List<Table> others) {
    long used = usedCells(others, 0, geometry.lines());
    long keys = Math.round(math.keys(geometry, used, geometry.lines()));
    return new FilterLoad(
        keys,
        math.fpp(geometry, keys),
        (double) used / math.cells(geometry.lines()),
        Math.max(0, geometry.keyLimit() - keys));
  }

  FilterLoad load() {
    return load(List.of());
  }

  private int sampleLines() {
    return (int) Math.min(LAST_SAMPLE_LINES, geometry.lines());
  }

  private long usedCells(List<Table> others, long fromLine, long toLine) {
    long used = 0;
    for (long line = fromLine; line < toLine; line += LAST_SAMPLE_LINES) {
      int words = (int) Math.min(LAST_SAMPLE_LINES, toLine - line) * WORDS_PER_LINE;
      used +=
          others.isEmpty()
              ? usedAlone(line * LINE_BYTES, words)
              : usedInUnion(others, line * LINE_BYTES, words);
    }
    return used;
  }

  /** An {@code int} loop over one table, which the JIT frees of bounds checks and can vectorize. */
  private long usedAlone(long offset, int words) {
    long used = 0;
    for (int i = 0; i < words; i++) {
      used += Long.bitCount(table.occupied(word(table, offset, i)));
    }
    return used;
  }

  private long usedInUnion(List<Table> others, long offset, int words) {
    long used = 0;
    for (int i = 0; i < words; i++) {
      long union = word(table, offset, i);
      for (int other = 0; other < others.size(); other++) {
        union |= word(others.get(other), offset, i);
      }
      used += Long.bitCount(table.occupied(union));
    }
    return used;
  }

  private static long word(Table table, long offset, int index) {
    return table.words.getPlain(table.start + offset + (long) index * Long.BYTES);
  }
}
