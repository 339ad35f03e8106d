package io.sketchbook.format.internal;

import java.io.Serializable;

/**
 * The shape of one table of a filter: equal partitions of 64-byte lines. A key picks one line in
 * each partition; in it, one word of either half; and in each of those, a few cells.
 *
 * @param partitions the number of lines that a key touches
 * @param probesPerWord the cells that a key picks in one word
 * @param keyLimit the number of keys past which the table takes no more
 */
public record Geometry(int partitions, int probesPerWord, long linesPerPartition, long keyLimit)
    implements Serializable {
  public static final int LINE_BYTES = 64;
  public static final int WORDS_PER_LINE = LINE_BYTES / Long.BYTES;
  public static final int MAX_PARTITIONS = 32;
  public static final int MAX_PROBES_PER_WORD = 4;

  /** The length of the table of claims that stands before the lines, where a layout has one. */
  public static final int CLAIMS_BYTES = 4096;

  public Geometry {
    Require.inRange("lines per key", partitions, 1, MAX_PARTITIONS);
    Require.inRange("probes per word", probesPerWord, 1, MAX_PROBES_PER_WORD);
    Require.inRange("lines per partition", linesPerPartition, 1, maxLinesPerPartition(partitions));
    Require.inRange("the key limit", keyLimit, 1, Long.MAX_VALUE);
  }

  public static long maxLinesPerPartition(int partitions) {
    return Layout.MAX_BYTES / LINE_BYTES / partitions;
  }

  static Geometry read(Fields fields) {
    return new Geometry(fields.nextInt(), fields.nextInt(), fields.nextLong(), fields.nextLong());
  }

  void write(Fields fields) {
    fields.putLong(partitions).putLong(probesPerWord).putLong(linesPerPartition).putLong(keyLimit);
  }

  public long lines() {
    return partitions * linesPerPartition;
  }

  public long byteSize() {
    return lines() * LINE_BYTES;
  }

  public int probesPerKey() {
    return 2 * partitions * probesPerWord;
  }
}
