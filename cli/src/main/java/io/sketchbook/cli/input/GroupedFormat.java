package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/**
 * Lines of {@code group<TAB>key}. A second tab is refused, because a third column, such as a time,
 * would make every key distinct.
 */
public final class GroupedFormat extends RecordFormat {
  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    while (lines.advance()) {
      byte[] line = lines.buffer();
      int start = lines.start();
      int end = start + lines.length();
      int tab = lines.find('\t', start, end);
      // Spreadsheets save an empty row as a tab alone.
      if (start == end || (tab == start && tab + 1 == end)) {
        continue;
      }
      if (tab == end) {
        throw refusal(
            lines, "no tab", "for CSV or JSON, give --by with --csv-column or --json-field");
      }
      if (lines.find('\t', tab + 1, end) < end) {
        throw refusal(lines, "several tabs", "pick two columns, as cut -f1,2 does");
      }
      batcher.appendPair(line, start, tab, end);
    }
  }

  private static BadRecordException refusal(Lines lines, String fault, String remedy) {
    String line = new String(lines.buffer(), lines.start(), lines.length(), UTF_8);
    return new BadRecordException(
        "a keyed-hll needs group<TAB>key, but '%s' has %s; %s"
            .formatted(excerpt(line), fault, remedy));
  }
}
