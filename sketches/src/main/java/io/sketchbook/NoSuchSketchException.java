package io.sketchbook;

/** The store has no sketch of that name, or the sketch behind a handle was deleted. */
public final class NoSuchSketchException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that names the sketch and the remedy. */
  public NoSuchSketchException(String message) {
    super(message);
  }
}
