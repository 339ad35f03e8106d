package io.sketchbook.cli.input;

import java.io.IOException;

/** Each line that is not empty is a record, and its own key. */
public final class LineFormat extends RecordFormat {
  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      if (lines.length() > 0) {
        batcher.append(lines.buffer(), lines.start(), lines.start(), lines.end());
      }
    }
  }
}
