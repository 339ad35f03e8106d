package io.sketchbook.cli.input;

import java.io.IOException;

/** How lines make up records, and which part of a record is its key. */
public abstract class RecordFormat {
  RecordFormat() {}

  /** Each line that is not empty is a record, and its own key. */
  public static RecordFormat lines() {
    return new RecordFormat() {
      @Override
      void read(Lines lines, ChunkWriter chunks) throws IOException {
        while (lines.advance()) {
          if (lines.length() > 0) {
            byte[] buffer = lines.buffer();
            chunks.append(
                buffer, lines.start(), lines.length(), buffer, lines.start(), lines.length());
          }
        }
      }
    };
  }

  /** Each line is a count, a tab and a key. */
  public static RecordFormat weighted() {
    return new WeightedFormat();
  }

  /** CSV whose first record names the columns. */
  public static RecordFormat csv(String column, char delimiter) {
    return new CsvFormat(column, delimiter);
  }

  /** One JSON object on each line. */
  public static RecordFormat json(String field) {
    return new JsonFormat(field);
  }

  /** Reads one file to its end. */
  abstract void read(Lines lines, ChunkWriter chunks) throws IOException;
}
