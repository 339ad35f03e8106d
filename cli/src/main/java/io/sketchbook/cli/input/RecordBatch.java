package io.sketchbook.cli.input;

import static java.util.Objects.requireNonNull;

import io.sketchbook.FrequencySketch;
import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.cli.output.Records;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of the input: their hashed keys, any groups, and the text that the command
 * retains.
 */
public final class RecordBatch {
  /** The most records in a batch. */
  public static final int CAPACITY = 4096;

  private static final int TEXT_BYTES = 1 << 19;

  private final FieldBatch keyField;
  private final @Nullable FieldBatch groupField;
  private final KeyBatch keys;
  private final boolean[] verdicts = new boolean[CAPACITY];
  private final long[] counts = new long[CAPACITY];

  // The CSV header, if this is the first batch, and then the records, each with a newline.
  private byte[] text = new byte[TEXT_BYTES];
  private final int[] starts = new int[CAPACITY + 1];
  private final int[] ends = new int[CAPACITY + 1];
  private int groupBytes;

  RecordBatch(BatchShape shape) {
    keyField = new FieldBatch(shape.key(), CAPACITY);
    groupField = shape.group() == null ? null : new FieldBatch(shape.group(), CAPACITY);
    keys = keyField.values;
  }

  public KeyBatch keys() {
    return keys;
  }

  public KeyForm form() {
    return keyField.form;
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
      if (form() == KeyForm.LONG) {
        sketch.add(keyField.parseLong(text, start(i), length(i)), counts[i]);
      } else {
        sketch.add(text, start(i), length(i), counts[i]);
      }
    }
  }

  /** Adds each key to its group. */
  public void addPairsTo(KeyedHyperLogLog sketch) {
    sketch.addAll(requireNonNull(groupField).values, keys);
  }

  /** Puts one of the keys, which must have been retained, into a reusable key. */
  public void copyKey(int index, Key into) {
    into.clear();
    if (form() == KeyForm.LONG) {
      into.add(keyField.parseLong(text, start(index), length(index)));
    } else {
      into.add(text, start(index), length(index));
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
    keyField.add(key, offset, length);
  }

  /** Adds both or neither, so the group is checked before the key is added. No text is retained. */
  void addPair(
      byte[] group, int groupStart, int groupLength, byte[] key, int keyStart, int keyLength) {
    FieldBatch groups = requireNonNull(groupField);
    if (groupLength > KeyedHyperLogLogSpec.MAX_GROUP_LENGTH) {
      throw new BadRecordException(
          "the group has %d bytes, but the limit is 4 KiB; shorten it".formatted(groupLength));
    }
    if (groups.form == KeyForm.LONG) {
      long number = groups.parseLong(group, groupStart, groupLength);
      addKey(key, keyStart, keyLength);
      groups.values.add(number);
    } else {
      addKey(key, keyStart, keyLength);
      groups.values.add(group, groupStart, groupLength);
    }
    groupBytes += groupLength;
  }

  /** Stores the text of the last key. It must be called after each {@link #addKey}. */
  void retainText(byte[] line, int offset, int length) {
    starts[keys.size()] = copyLine(line, offset, length, starts[keys.size() - 1]);
  }

  boolean isEmpty() {
    return keys.isEmpty() && !hasHeader();
  }

  boolean isFull() {
    return keys.isFull() || textLength() + groupBytes >= TEXT_BYTES;
  }

  void clear() {
    keys.clear();
    if (groupField != null) {
      groupField.values.clear();
    }
    starts[0] = 0;
    groupBytes = 0;
    if (text.length > 4 * TEXT_BYTES) {
      text = new byte[TEXT_BYTES];
    }
  }

  private int textLength() {
    return starts[keys.size()];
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
