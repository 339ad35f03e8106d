package io.sketchbook.cli.input;

import java.io.IOException;

/** How lines make up records, and which part of a record is its key. */
public abstract class RecordFormat {
  RecordFormat() {}

  /** Reads one file to its end. */
  abstract void read(Lines lines, RecordBatcher batcher) throws IOException;
}
