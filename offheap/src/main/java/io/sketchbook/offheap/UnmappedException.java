package io.sketchbook.offheap;

/** A mapping is gone or about to go. The caller looks for the file anew, and tries again. */
public final class UnmappedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Has no stack trace, since this is a routine event that no user sees. */
  public UnmappedException() {
    super("the file is no longer mapped", null, false, false);
  }
}
