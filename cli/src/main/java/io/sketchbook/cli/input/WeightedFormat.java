package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Lines of {@code count<TAB>key}. The key is all that follows the first tab. */
public final class WeightedFormat extends RecordFormat {
  private final DecimalParser decimal = new DecimalParser();

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      if (lines.length() > 0) {
        readLine(lines.buffer(), lines.start(), lines.start() + lines.length(), batcher);
      }
    }
  }

  private void readLine(byte[] line, int start, int end, RecordBatcher batcher) throws IOException {
    int tab = start;
    while (tab < end && line[tab] >= '0' && line[tab] <= '9') {
      tab++;
    }
    if (tab == start || tab == end || line[tab] != '\t') {
      throw new BadRecordException(
          "--weighted needs a count in digits, a tab and a key, not '%s'"
              .formatted(excerpt(new String(line, start, end - start, UTF_8))));
    }
    for (int at = tab; at < end; at++) {
      if (line[at] == '\r') {
        // Without this check, a file with CR endings would count as one key, with the first line's
        // weight.
        throw new BadRecordException("a CR stands inside the line; end lines with LF or CRLF");
      }
    }
    batcher.weighNext(decimal.parse(line, start, tab - start, "a count must be below 2^63"));
    batcher.append(line, tab + 1, start, end);
  }
}
