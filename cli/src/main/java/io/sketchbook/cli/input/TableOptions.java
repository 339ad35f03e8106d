package io.sketchbook.cli.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a table. Each choice that is null is left to the table, and is an error where that
 * leaves it open.
 *
 * @param columns the parts of the key and then any group, or none for a key of all cells
 */
public record TableOptions(
    List<String> columns,
    @Nullable Byte delimiter,
    @Nullable Quotes quotes,
    @Nullable RepeatedHeader repeatedHeader) {
  /** What a quote at the start of a cell means. */
  public enum Quotes {
    STANDARD,
    NONE
  }

  /** What a later row is that repeats the header. */
  public enum RepeatedHeader {
    SKIP,
    KEY
  }
}
