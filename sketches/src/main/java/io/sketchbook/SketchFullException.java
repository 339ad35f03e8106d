package io.sketchbook;

/** A filter refused new keys, to keep its error rate. Nothing of the refused call was recorded. */
public final class SketchFullException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  SketchFullException(String message) {
    super(message);
  }
}
