package io.sketchbook.format;

/** Bytes that are not a whole, undamaged sketch or snapshot in a format that this release reads. */
public final class SketchFormatException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean needsUpgrade;

  /** Takes a message that names the file, the cause and the remedy. */
  public SketchFormatException(String message) {
    this(message, false);
  }

  private SketchFormatException(String message, boolean needsUpgrade) {
    super(message);
    this.needsUpgrade = needsUpgrade;
  }

  /** Says whether the file may well be sound, and come from a later release. */
  public boolean needsUpgrade() {
    return needsUpgrade;
  }

  /** Returns the error for a file that only a later release can read. */
  public static SketchFormatException fromLaterRelease(Object file, String cause) {
    return new SketchFormatException(file + " " + cause + "; upgrade Sketchbook", true);
  }

  /** Returns the error for a file that once was a sketch. */
  public static SketchFormatException damaged(Object file, String cause) {
    return new SketchFormatException(
        file + " is damaged: " + cause + "; restore it from a snapshot, or delete and rebuild it");
  }
}
