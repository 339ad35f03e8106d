package io.sketchbook.cli.input;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.cli.output.Records;
import java.util.Arrays;

/** Consecutive records of the input: their hashed keys, and the text that the command retains. */
public final class RecordBatch {
  /** The most records in a batch. */
  public static final int CAPACITY = 4096;

  private static final int TEXT_BYTES = 1 << 19;

  private final KeyBatch keys;
  private final KeyForm form;
  private final boolean[] verdicts = new boolean[CAPACITY];
  private final long[] counts = new long[CAPACITY];
  private final DecimalParser decimal = new DecimalParser();

  // The CSV header, if this is the first batch, and then the records, each with a newline.
  private byte[] text = new byte[TEXT_BYTES];
  private final int[] starts = new int[CAPACITY + 1];
  private final int[] ends = new int[CAPACITY + 1];

  RecordBatch(KeyBatch keys, KeyForm form) {
    this.keys = keys;
    this.form = form;
  }

  public KeyBatch keys() {
    return keys;
  }

  public KeyForm form() {
    return form;
  }

  /** Returns room for what a sketch says of each key. */
  public boolean[] verdicts() {
    return verdicts;
  }

  /** Returns the weights that the input gave, or room for a sketch's estimates. */
  public long[] counts() {
    return counts;
  }

  /** Returns the array that holds the retained texts. */
  public byte[] text() {
    return text;
  }

  public int start(int index) {
    return starts[index];
  }

  public int length(int index) {
    return starts[index + 1] - starts[index] - 1;
  }

  /** Adds the keys, which must have been retained, with their weights. */
  public void addWeightedTo(FrequencySketch sketch) {
    for (int i = 0; i < keys.size(); i++) {
      if (form == KeyForm.LONG) {
        sketch.add(parseLong(text, start(i), length(i)), counts[i]);
      } else {
        sketch.add(text, start(i), length(i), counts[i]);
      }
    }
  }

  /**
   * Returns any header, and the records whose verdict is the wanted one. This overwrites the
   * batch's text, so call it last.
   */
  public Records select(boolean wanted) {
    int end = starts[0];
    ends[0] = end;
    int count = hasHeader() ? 1 : 0;
    for (int i = 0; i < keys.size(); i++) {
      if (verdicts[i] == wanted) {
        int length = starts[i + 1] - starts[i];
        System.arraycopy(text, starts[i], text, end, length);
        end += length;
        ends[count++] = end;
      }
    }
    return new Records(text, ends, count);
  }

  public boolean hasHeader() {
    return starts[0] > 0;
  }

  void setHeader(byte[] header, int length) {
    starts[0] = copyLine(header, 0, length, 0);
  }

  void addKey(byte[] key, int offset, int length) {
    try {
      if (form == KeyForm.LONG) {
        keys.add(parseLong(key, offset, length));
      } else {
        keys.add(key, offset, length);
      }
    } catch (IllegalArgumentException tooLong) {
      throw new BadRecordException(String.valueOf(tooLong.getMessage()));
    }
  }

  /** Stores the text of the last key. It must be called after each {@link #addKey}. */
  void retainText(byte[] line, int offset, int length) {
    starts[keys.size()] = copyLine(line, offset, length, starts[keys.size() - 1]);
  }

  boolean isEmpty() {
    return textLength() == 0;
  }

  boolean isFull() {
    return keys.isFull() || textLength() >= TEXT_BYTES;
  }

  void clear() {
    keys.clear();
    starts[0] = 0;
    if (text.length > 4 * TEXT_BYTES) {
      text = new byte[TEXT_BYTES];
    }
  }

  private int textLength() {
    return starts[keys.size()];
  }

  private long parseLong(byte[] key, int offset, int length) {
    return decimal.parse(
        key, offset, length, "--keys long needs a whole number from -2^63 to 2^63-1");
  }

  private int copyLine(byte[] line, int offset, int length, int start) {
    int end = start + length + 1;
    if (end > text.length) {
      text = Arrays.copyOf(text, end + TEXT_BYTES);
    }
    System.arraycopy(line, offset, text, start, length);
    text[end - 1] = '\n';
    return end;
  }
}
