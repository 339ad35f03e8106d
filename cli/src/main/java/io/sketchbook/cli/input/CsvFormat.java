package io.sketchbook.cli.input;

import java.io.IOException;

/**
 * Tables with a header. They are read as bytes, so keys and records keep theirs in any encoding,
 * and a cell that is no key costs nothing but the search for its end.
 */
public final class CsvFormat extends RecordFormat {
  private final TableOptions options;

  public CsvFormat(TableOptions options) {
    this.options = options;
  }

  @Override
  void read(Lines lines, RecordBatcher batcher) throws IOException {
    new TableReader(options, lines, batcher).read();
  }
}
