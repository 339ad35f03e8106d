package io.sketchbook.cli.input;

/** A record is at fault. Whoever knows its file and line adds those to the message. */
final class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int EXCERPT_LENGTH = 300;

  /** The line at fault, or 0 if that is the current one. */
  private final long line;

  BadRecordException(String message) {
    this(message, 0);
  }

  BadRecordException(String message, long line) {
    super(message);
    this.line = line;
  }

  /** Returns the error for the user, which names the file and the line. */
  IllegalArgumentException locatedIn(String file, long currentLine) {
    long number = line == 0 ? currentLine : line;
    return new IllegalArgumentException(file + ", line " + number + ": " + getMessage(), this);
  }

  /** Shortens input for a message, since a line can have millions of characters. */
  static String excerpt(Object input) {
    String text = input.toString();
    return text.length() <= EXCERPT_LENGTH ? text : text.substring(0, EXCERPT_LENGTH) + "...";
  }
}
