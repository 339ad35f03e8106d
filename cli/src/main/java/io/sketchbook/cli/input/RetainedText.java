package io.sketchbook.cli.input;

/** The text that a {@link RecordBatch} retains beside the hash of each key. */
public enum RetainedText {
  NONE,
  KEYS,
  RECORDS
}
