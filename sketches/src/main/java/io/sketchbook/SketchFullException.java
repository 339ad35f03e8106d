package io.sketchbook;

/**
 * Thrown when a filter refuses new keys, to keep its false-positive rate or its maximum size.
 * Nothing of the refused call was recorded, and the filter still answers queries. The message names
 * the remedies for that kind of filter, and what becomes of its keys.
 */
public final class SketchFullException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates an exception that restates a refusal, for code that builds filters on its caller's
   * behalf.
   *
   * @param message names the filter, the cause and the remedy in the caller's terms
   * @param cause the filter's own refusal
   */
  public SketchFullException(String message, SketchFullException cause) {
    super(message, cause);
  }

  /**
   * Creates the exception.
   *
   * @param message names the filter, the cause and the remedy
   */
  public SketchFullException(String message) {
    super(message);
  }
}
