package io.sketchbook.format;

/**
 * Thrown when a file or a stream is not a whole, undamaged sketch or snapshot in a format that this
 * release reads. {@link #needsUpgrade} tells a newer format from damage.
 */
public final class SketchFormatException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean needsUpgrade;

  /**
   * Creates an exception for damaged or foreign bytes, for which {@link #needsUpgrade} is false.
   *
   * @param message names the file, the cause and the remedy
   */
  public SketchFormatException(String message) {
    this(message, false);
  }

  private SketchFormatException(String message, boolean needsUpgrade) {
    super(message);
    this.needsUpgrade = needsUpgrade;
  }

  /**
   * {@return true if the file seems to come from a later release, and false if it is damaged or is
   * no sketch} If true, upgrade Sketchbook rather than delete the file.
   */
  public boolean needsUpgrade() {
    return needsUpgrade;
  }

  /**
   * {@return an exception for a file that only a later release can read} Its message advises an
   * upgrade, and {@link #needsUpgrade} is true.
   *
   * @param file the file, as the message should name it
   * @param cause what this release cannot read, as a phrase that follows the file's name
   */
  public static SketchFormatException fromLaterRelease(Object file, String cause) {
    return new SketchFormatException(file + " " + cause + "; upgrade Sketchbook", true);
  }

  /**
   * {@return an exception for a damaged sketch} Its message advises a restore or a rebuild.
   *
   * @param file the file, as the message should name it
   * @param cause what is wrong with the file
   */
  public static SketchFormatException damaged(Object file, String cause) {
    return new SketchFormatException(
        file + " is damaged: " + cause + "; restore it from a snapshot, or delete and rebuild it");
  }
}
