package io.sketchbook.cli.input;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one file, whose keys have yet to be found, and the batch that they will
 * fill. Finding the keys is most of the work on CSV and JSON, and either thread can do it.
 */
final class RawRecords {
  /** Finds the keys. It has no state, since two threads may use it at once. */
  interface KeyFinder {
    /** Goes through the records with {@link #next}, and gives each to the batch. */
    void findKeys(RawRecords records, RecordBatch batch);
  }

  private static final int TEXT_BYTES = 1 << 19;

  final RecordBatch batch;

  /** Whether the reading thread has already found the keys and prepared the batch. */
  boolean isFinished;

  // Each record is followed by a newline.
  private byte[] text = {};
  private final int[] starts = new int[RecordBatch.CAPACITY + 1];
  private final long[] lines = new long[RecordBatch.CAPACITY];
  private final boolean[] literals = new boolean[RecordBatch.CAPACITY];
  private int count;
  private int index;
  private String file = "";
  private @Nullable KeyFinder finder;
  private @Nullable RuntimeException failure;

  RawRecords(RecordBatch batch) {
    this.batch = batch;
  }

  void add(byte[] record, int from, int to, long line, boolean isLiteral) {
    int start = starts[count];
    int end = start + to - from + 1;
    if (end > text.length) {
      text = Arrays.copyOf(text, Math.min(2 * end, end + TEXT_BYTES));
    }
    System.arraycopy(record, from, text, start, to - from);
    text[end - 1] = '\n';
    lines[count] = line;
    literals[count] = isLiteral;
    starts[++count] = end;
  }

  void belongTo(String file, KeyFinder finder) {
    this.file = file;
    this.finder = finder;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean isFull() {
    return count == RecordBatch.CAPACITY || starts[count] >= TEXT_BYTES;
  }

  /** Fills the batch as far as the first bad record, whose error waits for its turn. */
  void extract() {
    if (count > 0) {
      index = -1;
      try {
        requireNonNull(finder).findKeys(this, batch);
      } catch (BadRecordException e) {
        failure = e.locatedIn(file, lines[index]);
      }
      count = 0;
      text = text.length > 4 * TEXT_BYTES ? new byte[0] : text;
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  boolean next() {
    return ++index < count;
  }

  byte[] text() {
    return text;
  }

  int textLength() {
    return starts[count];
  }

  int start() {
    return starts[index];
  }

  int end() {
    return starts[index + 1] - 1;
  }

  /** Says whether this record's quotes are plain characters. */
  boolean isLiteral() {
    return literals[index];
  }
}
