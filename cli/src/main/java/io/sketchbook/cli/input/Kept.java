package io.sketchbook.cli.input;

/** The text that a {@link Chunk} keeps beside each hash. */
public enum Kept {
  NOTHING,
  KEYS,
  RECORDS
}
