package io.sketchbook;

import static io.sketchbook.format.Geometry.LINE_BYTES;

import io.sketchbook.format.Geometry;
import io.sketchbook.format.Remix;
import java.util.List;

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

  boolean hasRoomFor(long keys) {
    return holdsAtMost(List.of(), geometry.keyLimit() - keys);
  }

  boolean hasRoomFor(Table other) {
    return holdsAtMost(List.of(other), geometry.keyLimit());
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

  /** Looks at ever more lines, until a yes is five standard deviations from wrong. */
  private boolean holdsAtMost(List<Table> others, long keys) {
    long lastSample = Math.min(LAST_SAMPLE_LINES, geometry.lines());
    long used = 0;
    for (long from = 0, to = FIRST_SAMPLE_LINES; ; from = to, to *= 4) {
      to = Math.min(to, lastSample);
      used += usedCells(others, from, to);
      double estimate = math.keys(geometry, used, to);
      double keysInSample = (double) keys * to / geometry.linesPerPartition();
      if (to == lastSample || estimate < keys * (1 - 5 / Math.sqrt(keysInSample))) {
        return estimate <= keys;
      }
    }
  }

  private long usedCells(List<Table> others, long fromLine, long toLine) {
    int count = others.size();
    long used = 0;
    for (long offset = fromLine * LINE_BYTES; offset < toLine * LINE_BYTES; offset += Long.BYTES) {
      long word = table.words.getPlain(table.start + offset);
      for (int i = 0; i < count; i++) {
        word |= others.get(i).words.getPlain(others.get(i).start + offset);
      }
      used += Long.bitCount(table.occupied(word));
    }
    return used;
  }
}
