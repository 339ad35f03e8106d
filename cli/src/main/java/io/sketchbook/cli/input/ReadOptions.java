package io.sketchbook.cli.input;

import io.sketchbook.KeyForm;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the input of a run, whatever its format.
 *
 * @param encoding null to take the bytes as they are, unless a byte-order mark says otherwise
 * @param terminator the byte that ends a record, in the input and the output
 * @param partForms the form of each part of a key that has several; empty if all are text
 */
public record ReadOptions(
    @Nullable Charset encoding,
    byte terminator,
    boolean trims,
    boolean ignoresCase,
    Missing missing,
    List<KeyForm> partForms) {
  /** What becomes of a record that has no key. */
  public enum Missing {
    STOP,
    SKIP,
    PASS
  }
}
