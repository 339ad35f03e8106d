package io.sketchbook;

/**
 * A filter refused new keys, to keep its error rate. Nothing of the refused call was recorded. The
 * message names the remedies for that kind of filter, and what becomes of its keys.
 */
public final class SketchFullException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Restates a refusal, for code that builds filters on its caller's behalf. */
  public SketchFullException(String message, SketchFullException cause) {
    super(message, cause);
  }

  /** Takes a message that names the filter, the cause and the remedy. */
  public SketchFullException(String message) {
    super(message);
  }
}
