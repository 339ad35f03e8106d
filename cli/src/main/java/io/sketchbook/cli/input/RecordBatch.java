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
import java.util.function.Supplier;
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

  /** For whoever finds the keys: the parts of a key, and last any group. */
  final Values values = new Values();

  private final RetainedText retained;
  private final ReadOptions options;

  // The text of each key, with a terminator. Before the first and between them stands what is
  // printed whatever the verdicts are: a table's header, and records that pass without a key.
  private byte[] text = new byte[TEXT_BYTES];
  private final int[] starts = new int[CAPACITY + 1];
  private final int[] stops = new int[CAPACITY];
  private final int[] ends = new int[CAPACITY + 1];
  private int groupBytes;
  private int keyless;
  private boolean hasKeyOfParts;

  RecordBatch(BatchShape shape, ReadOptions options) {
    this.options = options;
    retained = shape.retained();
    keyField = new FieldBatch(shape.key(), options, CAPACITY);
    groupField = shape.group() == null ? null : new FieldBatch(shape.group(), options, CAPACITY);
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
    return stops[index] - starts[index] - 1;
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
    if (hasKeyOfParts) {
      throw new IllegalArgumentException("a group has one column or field; give only one");
    }
    into.clear();
    if (form() == KeyForm.LONG) {
      into.add(keyField.parseLong(text, start(index), length(index)));
    } else {
      into.add(text, start(index), length(index));
    }
  }

  /**
   * Returns the records whose verdict is the wanted one. Text without a key is joined to the record
   * before it, or else is the first. This overwrites the batch's text, so call it last.
   */
  public Records select(boolean wanted) {
    int end = starts[0];
    int count = 0;
    for (int i = 0; i < keys.size(); i++) {
      int from = verdicts[i] == wanted ? starts[i] : stops[i];
      if (from < starts[i + 1]) {
        if (verdicts[i] == wanted && end > 0) {
          ends[count++] = end;
        }
        System.arraycopy(text, from, text, end, starts[i + 1] - from);
        end += starts[i + 1] - from;
      }
    }
    ends[count] = end;
    return new Records(text, ends, end > 0 ? count + 1 : 0);
  }

  /** Adds the key of a line, unless trimming leaves nothing of a line that is its own key. */
  void addLine(byte[] line, int keyStart, int start, int end) {
    KeyText key = keyField.text.of(line, keyStart, end - keyStart);
    if (key.length > 0 || keyStart > start) {
      keyField.add(key);
      if (retained == RetainedText.KEYS) {
        retain(key.bytes, key.start, key.length);
      } else {
        retain(line, start, end - start);
      }
    }
  }

  /** Adds the record whose {@link #values} are all set. */
  void addValues(byte[] record, int start, int end) {
    if (groupField != null) {
      addPair(groupField);
      return;
    }
    keyField.add(values, values.size());
    hasKeyOfParts |= values.size() > 1;
    if (retained == RetainedText.KEYS) {
      retainValues();
    } else {
      retain(record, start, end - start);
    }
  }

  /** Takes a record that has no key, or throws why it has none. */
  void addKeyless(byte[] record, int start, int end, Supplier<String> cause) {
    if (options.missing() == ReadOptions.Missing.STOP) {
      String remedy = retained == RetainedText.RECORDS ? "skip or --missing pass" : "skip";
      throw new BadRecordException(cause.get() + "; to go on, give --missing " + remedy);
    } else if (options.missing() == ReadOptions.Missing.PASS) {
      addAlwaysPrinted(record, start, end);
    }
    keyless++;
  }

  void addAlwaysPrinted(byte[] record, int start, int end) {
    starts[keys.size()] = copy(record, start, end - start, textLength(), options.terminator());
  }

  int keyless() {
    return keyless;
  }

  boolean isEmpty() {
    return keys.isEmpty() && textLength() == 0;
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
    keyless = 0;
    if (text.length > 4 * TEXT_BYTES) {
      text = new byte[TEXT_BYTES];
    }
  }

  /** Adds both or neither, so the group is checked before the key is added. No text is retained. */
  private void addPair(FieldBatch groups) {
    int parts = values.size() - 1;
    KeyText group = groups.normalize(values, parts);
    if (group.length > KeyedHyperLogLogSpec.MAX_GROUP_LENGTH) {
      throw new BadRecordException(
          "the group has %d bytes, but the limit is 4 KiB; shorten it".formatted(group.length));
    } else if (groups.form == KeyForm.LONG) {
      groups.parseLong(group.bytes, group.start, group.length);
    }
    keyField.add(values, parts);
    groups.add(group);
    groupBytes += group.length;
  }

  /** Keeps the text of the last key, if the command wants any. */
  private void retain(byte[] source, int offset, int length) {
    int last = keys.size() - 1;
    if (retained != RetainedText.NONE) {
      stops[last] = copy(source, offset, length, starts[last], options.terminator());
      starts[last + 1] = stops[last];
    }
  }

  /** Keeps the parts of the last key, with tabs between them. */
  private void retainValues() {
    int last = keys.size() - 1;
    stops[last] = starts[last];
    for (int i = 0; i < values.size(); i++) {
      KeyText part = keyField.normalize(values, i);
      stops[last] = copy(part.bytes, part.start, part.length, stops[last], (byte) '\t');
    }
    starts[last + 1] = stops[last];
  }

  private int textLength() {
    return starts[keys.size()];
  }

  private int copy(byte[] source, int offset, int length, int start, byte terminator) {
    int end = start + length + 1;
    if (end > text.length) {
      text = Arrays.copyOf(text, end + TEXT_BYTES);
    }
    System.arraycopy(source, offset, text, start, length);
    text[end - 1] = terminator;
    return end;
  }
}
