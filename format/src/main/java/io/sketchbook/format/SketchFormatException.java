package io.sketchbook.format;

/** Bytes that are not a whole, undamaged sketch or snapshot in a format that this release reads. */
public final class SketchFormatException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that names the file, the cause and the remedy. */
  public SketchFormatException(String message) {
    super(message);
  }

  /** Returns the error for a file that once was a sketch. */
  public static SketchFormatException damaged(Object file, String cause) {
    return new SketchFormatException(
        file + " is damaged: " + cause + "; restore it from a snapshot, or delete and rebuild it");
  }
}
