package io.sketchbook.cli.output;

import java.util.Arrays;

/**
 * Records that lie end to end from the start of an array. Each ends in a newline, and one of CSV
 * may hold more of them.
 *
 * @param ends the offset after each of the first {@code count} records
 */
@SuppressWarnings("ArrayRecordComponent") // A view of the caller's buffers, never compared.
public record Records(byte[] text, int[] ends, int count) {
  /** Returns the offset of a record, or for {@code count} the length of all. */
  public int start(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  public int length() {
    return start(count);
  }

  /** Returns how many records end at or before an offset. */
  int countWithin(int offset) {
    int found = Arrays.binarySearch(ends, 0, count, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
