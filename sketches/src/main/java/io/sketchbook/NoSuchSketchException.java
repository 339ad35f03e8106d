package io.sketchbook;

/** The store has no sketch of that name, or the sketch behind a handle was deleted. */
public final class NoSuchSketchException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  NoSuchSketchException(String message) {
    super(message);
  }
}
