package io.sketchbook.bench.harness;

import java.io.IOException;
import java.util.Map;

/**
 * Work to do before any timing. Equal fixtures are prepared once, and different ones in parallel.
 */
public interface Fixture {
  /** Returns figures to print beside the times, such as size and error, under their headings. */
  Map<String, String> prepare() throws IOException;

  /** Says whether the work is itself timed, so that no other may run beside it. */
  default boolean isTimed() {
    return false;
  }
}
