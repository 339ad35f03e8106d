package io.sketchbook.cli.input;

import java.io.IOException;

/** Each line that is not empty is a record, and its own key. */
public final class LineFormat extends RecordFormat {
  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      if (lines.length() > 0) {
        byte[] buffer = lines.buffer();
        batcher.append(
            buffer, lines.start(), lines.length(), buffer, lines.start(), lines.length());
      }
    }
  }
}
