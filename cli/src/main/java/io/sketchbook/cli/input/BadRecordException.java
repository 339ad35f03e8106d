package io.sketchbook.cli.input;

/** The current line is at fault. {@code InputFiles} adds its file and number to the message. */
final class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int EXCERPT_LENGTH = 300;

  BadRecordException(String message) {
    super(message);
  }

  /** Shortens input for a message, since a line can have millions of characters. */
  static String excerpt(Object input) {
    String text = input.toString();
    return text.length() <= EXCERPT_LENGTH ? text : text.substring(0, EXCERPT_LENGTH) + "...";
  }
}
