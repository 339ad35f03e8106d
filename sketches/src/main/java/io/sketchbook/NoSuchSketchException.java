package io.sketchbook;

/**
 * Thrown when the store has no sketch of a name, or the sketch behind a handle was deleted. Such a
 * handle stays unusable even if the name is created again: ask the store for a new one.
 */
public final class NoSuchSketchException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the sketch and the remedy
   */
  public NoSuchSketchException(String message) {
    super(message);
  }
}
